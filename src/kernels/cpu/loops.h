// The two loops that measure the machine.
#pragma once

#include "kernels/cpu/widths.h"
#include "stencil/stream.h"

static void stream(const Operands *operands) {
  const Operands op = *operands;
#pragma omp parallel for collapse(2) schedule(static) firstprivate(op)
  for (int k = 0; k < op.nz; k++)
    for (int j = 0; j < op.ny; j++)
      for (int i = 0; i < op.nx; i += LANES) stream_point(&op, offset_of(&op, i, j, k), op.nx - i);
}

static void multiply_add(double *values, double factor, int rounds) {
  real x[CPU_CHAINS];
  for (ptrdiff_t n = 0; n < CPU_CHAINS; n++) x[n] = load(values + n * LANES);
  for (int round = 0; round < rounds; round++) {
    UNROLL
    for (int n = 0; n < CPU_CHAINS; n++) x[n] = mad(factor, x[n], 1.0);
  }
  for (ptrdiff_t n = 0; n < CPU_CHAINS; n++) store(values + n * LANES, x[n]);
}
