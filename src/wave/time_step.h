// Chooses a wave's time step, and shows that it is stable before any is taken.
#pragma once

#include "bench/run.h"
#include "bench/verdict.h"

typedef struct {
  double dt;
  int steps;
  double spectral_radius, asymmetry;
} TimeStep;

// An unstable step, or an operator that is not symmetric, fails the verdict.
bool choose_time_step(const Run *run, TimeStep *step, Verdict *verdict);
