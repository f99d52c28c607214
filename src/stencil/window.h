// A window: L u on a closure's boundary plane alone, from the direct formula.
#pragma once

#include "stencil/classic.h"
#include "stencil/closure.h"

// What that plane reads of sparse tables, which is also all that SW4's own ones need there.
enum { SHORT_SOURCES = 4, SHORT_REACH = 6 };

POINTWISE bool is_short_pair(const Closure *closure, int k, int q) {
  if (k > 0) return true;
  bool is_short = q < SHORT_SOURCES || closure->first[0][q] == 0;
  for (int m = q < SHORT_REACH ? SHORT_SOURCES : 0; m < CLOSURE_REACH; m++)
    is_short &= closure->second[m][0][q] == 0;
  return is_short;
}

POINTWISE bool has_short_first_row(const Closure *closure) {
  bool is_short = true;
  FOR_EACH_PAIR(k, q) { is_short &= is_short_pair(closure, k, q); }
  return is_short;
}

POINTWISE Site window_site(const Operands *op, Geometry geometry, const Window *window,
                           const Closure *closure, bool is_short, int i, int j) {
  Site site = site_at(op, closure, window->side, i, j, window->side == TOP ? 0 : op->nz - 1);
  site.geometry = geometry;
  site.u_component = window->u_component;
  site.depth = 0;
  if (is_short) {
    site.sources = SHORT_SOURCES;
    site.reach = SHORT_REACH;
  }
  return site;
}

POINTWISE void update_window(const Operands *op, const Window *window, int i, int j, Vec change,
                             int count) {
  change_point(op, offset_of(op, i, j, 0), window->lu_component, change, count);
}
