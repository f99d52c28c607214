// SW4's 4th-order time stepping.
#pragma once

#include "wave/time_step.h"

typedef struct {
  TimeStep step;
  int taken;
  double energy_drift, error_l2;
  double step_ms, stencil_ms, halo_ms, boundary_ms, update_ms; // of the mean step
  double receivers[LONGEST_LIST][3];
  int receiver_count;
} WaveResult;

bool propagate_wave(const Run *run, WaveResult *result, Verdict *verdict);
