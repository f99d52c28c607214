// The columns of registers and spills that several tables have.
#pragma once

#include "report/table.h"

#define RESOURCE_COLUMNS                                                                           \
  {"registers", "registers", 0}, {"agprs", "AGPRs", 0}, {"sgprs", "SGPRs", 0},                     \
      {"spills", "spills", 0}, {"spill_unit", "in", 0}, {"sgpr_spills", "SGPR spills", 0},         \
      {"scratch_bytes", "scratch B", 0}, {"shared_bytes", "shared B", 0}, {                        \
    "occupancy", "waves/SIMD", -1                                                                  \
  }
