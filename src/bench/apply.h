// One application of the operator on this rank, halo exchange included, and its times.
#pragma once

#include "bench/run.h"

typedef struct {
  double total_ms;
  double halo_ms;                    // what the exchange added to the total
  double boundary_ms;                // in wave mode
  double kernel_ms[CLASSIC_KERNELS]; // fused has one
} Times;

// `boundaries` sets the wave problem's boundary values of op->u first.
Times apply_operator(Run *run, const Operands *op, bool boundaries);

// Without an exchange; gives the time in ms.
double apply_locally(const Run *run, const Variant *variant);

// Whether the variant has work for this one of its kernels.
bool kernel_runs(const Variant *variant, const Operands *op, int kernel);
