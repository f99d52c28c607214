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

bool has_agprs(const char *arch);

// Whether VGPRs and AGPRs come from one pool.
bool has_unified_registers(const char *arch);
