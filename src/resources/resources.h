// Registers, spills and occupancy of kernels: this binary's own, or any compiler output's.
#pragma once

#include "kernels/gpu/kernels.h"
#include "report/table.h"

// Each gives new rows.
json_t *built_resources(void);
json_t *resources_in(const char *compiler_output);

// The row of a kernel for the architecture that a device runs; NULL if there is none.
json_t *find_resources(const json_t *rows, const char *kernel, const char *arch);

bool spills(const json_t *row);

// Whether the kernel, or one of its five, spills or leaves SIMDs without a wavefront.
bool is_for_study(const json_t *rows, const GpuKernel *kernel, const char *arch);

#define RESOURCE_COLUMNS                                                                           \
  {"registers", "registers", 0}, {"agprs", "AGPRs", 0}, {"sgprs", "SGPRs", 0},                     \
      {"spills", "spills", 0}, {"spill_unit", "in", 0}, {"sgpr_spills", "SGPR spills", 0},         \
      {"scratch_bytes", "scratch B", 0}, {"shared_bytes", "shared B", 0}, {                        \
    "occupancy", "waves/SIMD", -1                                                                  \
  }
