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

enum { PAGE_COLUMNS = 120 };

// A copy of the rows for those columns: AMD counts spills in stores, and NVIDIA in bytes.
json_t *with_spills_by_unit(const json_t *rows);

// Prints such rows, with each "kernel" cut to the room that the other columns leave.
void print_named(FILE *file, const json_t *rows, const Column *columns);

// Whether two rows of any array are about one kernel of one file.
bool is_of_same_kernel(const json_t *a, const json_t *b);

// A line that names the kernel, its architecture and, if `with_file`, its file.
void print_kernel_heading(FILE *file, const json_t *row, bool with_file);
