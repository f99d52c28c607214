// The CPU's kernels are compiled once for each vector width, and so are two loops that measure the
// machine.
//
// A row's last vector may reach up to lanes - 1 values past the row. Those values are not used,
// but must be readable.
#pragma once

#include "stencil/operands.h"

typedef struct {
  const char *instructions;
  int lanes;
  // Reads and writes what an application must, and no more: the floor that memory sets.
  void (*stream)(const Operands *op);
  // Does `rounds` multiply-adds x = factor x + 1 on each of CPU_CHAINS vectors.
  void (*multiply_add)(double *values, double factor, int rounds);
} CpuLoops;

enum { CPU_CHAINS = 12, MOST_LANES = 8, CPU_WORK_SPACE_BYTES = 1400000 /* a thread, at most */ };

// Why this processor cannot run vectors of that many doubles, or NULL.
C_LINKAGE const char *sw4ck_width_obstacle(int lanes);

// The widest that this processor has.
C_LINKAGE const CpuLoops *sw4ck_cpu_loops(void);
