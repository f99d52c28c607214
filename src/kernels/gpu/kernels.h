// The GPU kernels of this build, as C sees them.
#pragma once

#include "stencil/operands.h"

// How the fused kernel reads u and the coefficients.
typedef enum {
  READS_CACHED, // from global memory, through the cache
  READS_STAGED, // from shared memory, filled by the block's threads
  READS_TENSOR, // from shared memory, filled by the tensor copy engine
  READS_SKEWED, // the same, from rows of odd length, which it cannot take as they are
} Reads;

typedef struct {
  const char *name;
  int classic; // which of the five, or -1 for a fused kernel
  int width, height, threads;
  Reads reads;
  int min_blocks; // its launch bound
  int shared_bytes;
  // Why it cannot run on the current device and these arrays, or NULL.
  const char *(*obstacle)(const Operands *op);
  int (*launch)(const Application *application); // gives a hipError_t
} GpuKernel;

enum { MOST_KERNELS = 256 }; // in a list

// Each list ends with a NULL name, and starts with the kernels to prefer.
C_LINKAGE const GpuKernel *sw4ck_fused_kernels(void);
C_LINKAGE const GpuKernel *sw4ck_classic_kernels(void); // in sets of five

// The fused kernel to use when there is no time to try them all; NULL if none can run.
C_LINKAGE const GpuKernel *sw4ck_default_kernel(const Operands *op);
