// The plain loops of one vector width, and its table of kernels.
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/fused.h"
#include "stencil/classic.h"

enum { BLOCK = 8 }; // rows and planes: few enough that their neighbours stay in the cache

POINTWISE void classic_block(const Operands *op, const Closure *closure, int kernel, int row,
                             Span planes) {
  for (int k = planes.first; k < planes.first + planes.count; k++)
    for (int j = row; j < min_int(row + BLOCK, op->ny); j++)
      for (int i = 0; i < op->nx; i += LANES) classic_point(op, closure, kernel, i, j, k);
}

static void classic(const Application *application, int kernel) {
  const Operands op = *application->op;
  const Closure *closure = &application->closures[kernel == CLASSIC_BOTTOM ? BOTTOM : TOP];
  Span all = classic_planes(&op, kernel);
#pragma omp parallel for collapse(2) schedule(static) firstprivate(op)
  for (int j = 0; j < op.ny; j += BLOCK)
    for (int k = 0; k < all.count; k += BLOCK) {
      Span planes = {all.first + k, min_int(BLOCK, all.count - k)};
      switch (kernel) { // constants let the compiler drop what a kernel does not store
      case 0: classic_block(&op, closure, 0, j, planes); break;
      case 1: classic_block(&op, closure, 1, j, planes); break;
      case 2: classic_block(&op, closure, 2, j, planes); break;
      case 3: classic_block(&op, closure, 3, j, planes); break;
      default: classic_block(&op, closure, 4, j, planes);
      }
    }
}

static void stream(const Operands *operands) {
  const Operands op = *operands;
#pragma omp parallel for collapse(2) schedule(static) firstprivate(op)
  for (int k = 0; k < op.nz; k++)
    for (int j = 0; j < op.ny; j++)
      for (int i = 0; i < op.nx; i += LANES) {
        ptrdiff_t at = offset_of(&op, i, j, k);
        stream_point(&op, at, op.nx - i);
      }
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

#define TABLE_OF(lanes) sw4ck_cpu_lanes_##lanes
#define TABLE(lanes) TABLE_OF(lanes)
const CpuKernels TABLE(LANES) = {TEXT_OF(INSTRUCTIONS), LANES, fused, classic, stream,
                                 multiply_add};
