#include "stencil/closure.h"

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
