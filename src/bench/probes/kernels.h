// The probes' kernels: short enough to be written for each kind of machine in its own best way.
#pragma once

#include "device/device.h"

// Each works on n elements of x and y, but for those noted.
typedef enum {
  COPY_SCALAR, // y = x
  COPY_VECTOR,
  AXPY,       // y += ALPHA x
  MAXIMUM_OF, // y[0] = the largest of x, which is positive
  DGEMV,      // y = ALPHA A v: x holds A, n / COLUMNS rows of COLUMNS values; v is A's first row
  TO_PLANAR,  // from n / 3 points of three interleaved components
  TO_INTERLEAVED,
  MULTIPLY_ADD, // y = x + ROUNDS, by that many multiply-adds
  LAUNCH,       // y[0] = x[0]
} ProbeKernel;

#define ALPHA 0.5
enum { COLUMNS = 4099, ROUNDS = 4096 };

typedef struct {
  const double *x;
  double *y;
  ptrdiff_t n;
} ProbeArrays;

C_LINKAGE void probe_on_cpu(ProbeKernel kernel, ProbeArrays arrays);
C_LINKAGE void probe_on_gpu(ProbeKernel kernel, ProbeArrays arrays);

// Rows, points or elements: what threads share out.
POINTWISE ptrdiff_t probe_items(ProbeKernel kernel, ptrdiff_t n) {
  return kernel == DGEMV                                   ? n / COLUMNS
         : kernel == TO_PLANAR || kernel == TO_INTERLEAVED ? n / 3
                                                           : n;
}
