// From a closure's tables in SW4's order to those that the kernels read.
#pragma once

#include "stencil/operands.h"

C_LINKAGE void sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables);
