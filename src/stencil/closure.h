// Closure tables as callers give them.
#pragma once

#include "stencil/sparse.h"

// Tables are converted a pair (k, q) at a time, so that a GPU can give each to a thread.
enum { TABLE_PAIRS = CLOSURE_PLANES * CLOSURE_REACH };

POINTWISE void import_pair(Closure *closure, const sw4ck_closure *tables, int pair) {
  int k = pair % CLOSURE_PLANES, q = pair / CLOSURE_PLANES;
  if (q == 0) closure->ghost[k] = tables->ghcof[k];
  closure->first[k][q] = tables->bope[pair];
  for (int m = 0; m < CLOSURE_REACH; m++)
    closure->second[m][k][q] = tables->acof[pair + TABLE_PAIRS * m];
}

POINTWISE bool is_sparse_pair(const Closure *closure, int pair) {
  int k = pair % CLOSURE_PLANES, q = pair / CLOSURE_PLANES;
  bool is_sparse = closure->first[k][q] == 0 || holds(sparse_slope(k), q);
  UNROLL
  for (int m = 0; m < CLOSURE_REACH; m++)
    is_sparse &= closure->second[m][k][q] == 0 ||
                 (holds(sparse_block(m).k, k) && holds(sparse_block(m).q, q));
  return is_sparse;
}

C_LINKAGE void sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables);

// Whether there is a closure, and each one's tables are zero wherever sparse.h says.
C_LINKAGE bool sw4ck_are_sparse(const Closure closures[2], const bool closed[2]);
