// How many wavefronts of a kernel fit on a SIMD, and what keeps out one more.
#pragma once

#include "resources/findings.h"

typedef struct {
  double waves;           // NaN if the architecture or a figure is not known
  const char *limited_by; // or NULL likewise
  int registers_to_next;  // UNKNOWN where fewer registers would not help
} Occupancy;

// Without a size of block, this is the most that any size gives.
Occupancy occupancy_of(const Usage *usage);

// How a thread's registers and the wavefronts on a SIMD limit each other. All are 0 if the
// architecture or the registers are not known.
typedef struct {
  int ceiling;     // the most registers that a thread can have
  int waves;       // as many as the kernel's registers allow
  int cap;         // the most registers that would allow as many
  int block_waves; // that one block puts on a SIMD; 0 if its size is not known
} RegisterBudget;

RegisterBudget register_budget(const Usage *usage);

// The most registers that leave room on a unit for so many blocks of the kernel's size.
int registers_for_blocks(const Usage *usage, int blocks);

bool has_agprs(const char *arch);

// Whether VGPRs and AGPRs come from one pool.
bool has_unified_registers(const char *arch);
