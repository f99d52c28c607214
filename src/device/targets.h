// Which compiled code a GPU can run.
#pragma once

#include "base/portable.h"

// Both are target IDs, such as gfx90a:xnack-, gfx9-4-generic or sm_80. A feature that only one of
// them names is no obstacle.
C_LINKAGE bool code_runs_on(const char *built, const char *device);

// The same for a list with spaces between its IDs.
C_LINKAGE bool any_code_runs_on(const char *built, const char *device);

// 90 for sm_90; 0 for another maker's.
C_LINKAGE int sm_number(const char *arch);
