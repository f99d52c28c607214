// Closure tables as callers give them.
#pragma once

#include "stencil/sparse.h"

// Tables are converted a pair (k, q) at a time, so that a GPU can give each to a thread.
#define FOR_EACH_PAIR(k, q)                                                                        \
  for (int k = 0; (k) < CLOSURE_PLANES; (k)++)                                                     \
    for (int q = 0; (q) < CLOSURE_REACH; (q)++)

POINTWISE void import_pair(Closure *closure, const sw4ck_closure *tables, int k, int q) {
  if (q == 0) closure->ghost[k] = tables->ghcof[k];
  closure->first[k][q] = tables->bope[k + CLOSURE_PLANES * q];
  for (int m = 0; m < CLOSURE_REACH; m++)
    closure->second[m][k][q] = tables->acof[k + CLOSURE_PLANES * (q + CLOSURE_REACH * m)];
}

POINTWISE bool is_sparse_pair(const Closure *closure, int k, int q) {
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
