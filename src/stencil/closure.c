#include "stencil/closure.h"

void sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables) {
  for (int pair = 0; pair < TABLE_PAIRS; pair++) import_pair(closure, tables, pair);
}

static bool is_sparse(const Closure *closure) {
  for (int pair = 0; pair < TABLE_PAIRS; pair++)
    if (!is_sparse_pair(closure, pair)) return false;
  return true;
}

bool sw4ck_are_sparse(const Closure closures[2], const bool closed[2]) {
  return (closed[TOP] || closed[BOTTOM]) && (!closed[TOP] || is_sparse(&closures[TOP])) &&
         (!closed[BOTTOM] || is_sparse(&closures[BOTTOM]));
}
