// The wave's fields, and the operator W on them.
#pragma once

#include "bench/apply.h"
#include "wave/wave_passes.h"

typedef struct {
  double *u, *previous;
  double *ahead, *acceleration; // v and W v of docs/operator.md
} Fields;

Fields fields_of(const Run *run);

// to = W from, after setting from's boundary values.
void queue_wave_operator(Timers *timers, const Run *run, double *from, double *to);

// to = a x + b y + c W from, in the operator's own pass. False, with nothing done, if the run's
// kernel cannot do that.
bool queue_fused_step(Timers *timers, const Run *run, double *from, double *to, Step step);

void set_pattern(const Run *run, double *field, Pattern pattern, double time);

// From the exact solution, in the inner product's norm with the density taken as 1.
double distance_from_exact(const Run *run, const double *field, double *work, double time);
