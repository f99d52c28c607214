#include "stencil/closure.h"
#include "stencil/sparse.h"

void sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables) {
  for (int k = 0; k < CLOSURE_PLANES; k++) {
    closure->ghost[k] = tables->ghcof[k];
    for (int q = 0; q < CLOSURE_REACH; q++) {
      closure->first[k][q] = tables->bope[k + CLOSURE_PLANES * q];
      for (int m = 0; m < CLOSURE_REACH; m++)
        closure->second[m][k][q] = tables->acof[k + CLOSURE_PLANES * (q + CLOSURE_REACH * m)];
    }
  }
}

static bool is_sparse(const Closure *closure) {
  for (int k = 0; k < CLOSURE_PLANES; k++)
    for (int q = 0; q < CLOSURE_REACH; q++) {
      if (closure->first[k][q] != 0 && !holds(sparse_slope(k), q)) return false;
      for (int m = 0; m < CLOSURE_REACH; m++)
        if (closure->second[m][k][q] != 0 &&
            !(holds(sparse_block(m).k, k) && holds(sparse_block(m).q, q)))
          return false;
    }
  return true;
}

bool sw4ck_are_sparse(const Closure closures[2], const bool closed[2]) {
  return (closed[TOP] || closed[BOTTOM]) && (!closed[TOP] || is_sparse(&closures[TOP])) &&
         (!closed[BOTTOM] || is_sparse(&closures[BOTTOM]));
}
