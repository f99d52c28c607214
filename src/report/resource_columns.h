// The columns of registers and spills that several tables have.
#pragma once

#include "base/json.h"
#include "report/table.h"
#include <string.h>

// clang-format off
#define REGISTER_COLUMNS {"registers", "registers", 0}, {"agprs", "AGPRs", 0}, {"sgprs", "SGPRs", 0}
#define SPILL_COLUMNS                                                                              \
  {"spill_stores", "VGPR spill\nstores", 0}, {"spilled_bytes", "spilled\nbytes", 0},               \
  {"agpr_spills", "stores\nto AGPRs", 0}, {"sgpr_spills", "SGPR spill\nstores", 0},                \
  {"scratch_bytes", "scratch\nbytes", 0}
#define OCCUPANCY_COLUMNS {"shared_bytes", "shared\nbytes", 0}, {"occupancy", "wavefronts\nper SIMD", -1}
// clang-format on

// A copy of the rows for those columns: AMD counts spills in stores, and NVIDIA in bytes.
static inline json_t *with_spills_by_unit(const json_t *rows) {
  json_t *copies = json_array(), *row;
  size_t n;
  json_array_foreach(rows, n, row) {
    json_t *copy = json_copy(row);
    bool in_bytes = strcmp(text_in(row, "spill_unit"), "bytes") == 0;
    json_object_set(copy, in_bytes ? "spilled_bytes" : "spill_stores",
                    json_object_get(row, "spills"));
    json_array_append_new(copies, copy);
  }
  return copies;
}
