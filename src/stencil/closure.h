// From a closure's tables in SW4's order to those that the kernels read.
#pragma once

#include "stencil/operands.h"

C_LINKAGE void sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables);

// Whether there is a closure, and each has the zeros of stencil/sparse.h.
C_LINKAGE bool sw4ck_are_sparse(const Closure closures[2], const bool closed[2]);
