// The CPU kernels, compiled once for each vector width.
//
// A row's last vector may reach up to lanes - 1 values past the row. Those values are not used,
// but must be readable.
#pragma once

#include "stencil/operands.h"

typedef struct {
  const char *name; // of the instruction set
  int lanes;
  bool (*fused)(const Application *application); // false if out of memory
  void (*classic)(const Application *application, int kernel);
  // Reads and writes what an application must, and no more: the floor that memory sets.
  void (*stream)(const Operands *op);
  // Does `rounds` multiply-adds x = factor x + 1 on each of CPU_CHAINS vectors.
  void (*multiply_add)(double *values, double factor, int rounds);
} CpuKernels;

enum { CPU_CHAINS = 12, MOST_LANES = 8 };

// The kernels that this processor can run, widest first; NULL past the last, which is scalar.
C_LINKAGE const CpuKernels *sw4ck_cpu_kernels(int index);
C_LINKAGE const CpuKernels sw4ck_cpu_lanes_1;

// The index of the fastest for rows of nx points. That is the widest, unless a row and the halo
// after it fit in half its vector; four lanes then give the same bits sooner.
static inline int default_cpu_kernels(int nx) {
  return sw4ck_cpu_kernels(0)->lanes == MOST_LANES && nx + REACH <= MOST_LANES / 2;
}
