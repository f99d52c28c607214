#include "stencil/closure.h"

void sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables) {
  FOR_EACH_PAIR(k, q) { import_pair(closure, tables, k, q); }
}

static bool is_sparse(const Closure *closure) {
  FOR_EACH_PAIR(k, q) {
    if (!is_sparse_pair(closure, k, q)) return false;
  }
  return true;
}

bool sw4ck_are_sparse(const Closure closures[2], const bool closed[2]) {
  return (closed[TOP] || closed[BOTTOM]) && (!closed[TOP] || is_sparse(&closures[TOP])) &&
         (!closed[BOTTOM] || is_sparse(&closures[BOTTOM]));
}
