// Sources of closure tables.
#pragma once

#include "stencil/operands.h"

// SW4's own tables. Without a ghost point, its value is extrapolated from the first five planes.
C_LINKAGE void sw4ck_sbp_closure(Closure *closure, bool has_ghost_point);

C_LINKAGE void sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables);
