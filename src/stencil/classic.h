// The operator evaluated directly at one point, term by term as docs/operator.md writes it.
#pragma once

#include "stencil/epilogue.h"
#include "stencil/point.h"

// A place in the grid, and how Dr is taken there.
typedef struct {
  const Operands *op;
  int i, j, k;
  const Closure *closure; // NULL where Dr is centred
  int depth;              // planes between k and the closure's boundary
  int direction;          // away from that boundary: 1 or -1
  Geometry geometry;      // a constant
  ptrdiff_t u_component;
  int sources, reach; // the closure's tables are zero from these m and q on
} Site;

// `closure` is that of `side`. On a centred plane it is not used, and the side must be TOP.
POINTWISE Site site_at(const Operands *op, const Closure *closure, int side, int i, int j, int k) {
  Site site = {op,
               i,
               j,
               k,
               closure,
               side == BOTTOM ? op->nz - 1 - k : k,
               side == BOTTOM ? -1 : 1,
               CURVILINEAR,
               op->component,
               CLOSURE_REACH,
               CLOSURE_REACH};
  return site;
}

POINTWISE Site moved(Site s, int di, int dj, int planes) {
  s.i += di;
  s.j += dj;
  s.k += planes * s.direction;
  s.depth += planes;
  return s;
}

POINTWISE const double *u_at(Site s) { return s.op->u + offset_of(s.op, s.i, s.j, s.k); }

POINTWISE Point point_at(Site s) {
  if (s.geometry == CARTESIAN) {
    ptrdiff_t at = offset_of(s.op, s.i, s.j, s.k);
    double sz = s.op->sz[s.k];
    return cartesian_point(load(s.op->mu + at), load(s.op->lambda + at),
                           vec(load(s.op->sx + s.i), splat(s.op->sy[s.j]), splat(sz)),
                           splat(1 / sz), s.direction);
  }
  return make_point(load_medium(s.op, offset_of(s.op, s.i, s.j, s.k)), load(s.op->sx + s.i),
                    splat(s.op->sy[s.j]), s.direction);
}

POINTWISE Vec centred_du(Site s, ptrdiff_t step) {
  Vec u[5];
  load_line(u, u_at(s), step, s.u_component);
  return first_difference(u);
}

POINTWISE Vec closure_row(Site s, const double weights[CLOSURE_REACH]) {
  Vec column[CLOSURE_REACH];
  load_column(column, u_at(moved(s, 0, 0, -s.depth)), s.direction * s.op->plane, s.u_component);
  Span part = {0, s.reach};
  return table_part(weights, part, column);
}

POINTWISE Vec dr_u(Site s, bool closed) {
  return closed ? closure_row(s, s.closure->first[s.depth]) : centred_du(s, s.op->plane);
}

POINTWISE Vec fr_at(Site s) {
  return vertical_flux(point_at(s), centred_du(s, 1), centred_du(s, s.op->row));
}

// Along q, these have x and y swapped.
POINTWISE Site neighbour(Site s, bool along_q, int offset) {
  return along_q ? moved(s, 0, offset, 0) : moved(s, offset, 0, 0);
}

POINTWISE Point point_along(Site s, bool along_q) {
  return along_q ? swap_directions(point_at(s)) : point_at(s);
}

POINTWISE Vec flux_along(Site s, bool closed, bool along_q) {
  Vec across = centred_du(s, along_q ? 1 : s.op->row), r = dr_u(s, closed);
  return horizontal_flux(point_along(s, along_q), along_q ? swap_xy(across) : across,
                         along_q ? swap_xy(r) : r);
}

// Gp(Cp) u
POINTWISE Vec stiffness_terms(Site s, bool along_q) {
  Stiffness c[5];
  Vec u[5];
  UNROLL
  for (int n = 0; n < 5; n++)
    c[n] = horizontal_stiffness(point_along(neighbour(s, along_q, n - 2), along_q), 1.0);
  load_line(u, u_at(s), along_q ? s.op->row : 1, s.u_component);
  if (along_q) swap_line(u);
  return vec_scale(splat(1.0 / 6), second_difference(c, u));
}

// Gp(Cp) u + Dp Fp
POINTWISE Vec terms_along(Site s, bool closed, bool along_q) {
  Vec sum = stiffness_terms(s, along_q);
  ROLLED // or a GPU has too few registers for the four fluxes
  for (int offset = -2; offset <= 2; offset += offset == -1 ? 2 : 1)
    sum = vec_mad(splat(first_weight(offset)),
                  flux_along(neighbour(s, along_q, offset), closed, along_q), sum);
  return sum;
}

// Gr(Cr) u + Dr Fr
POINTWISE Vec centred_vertical_terms(Site s) {
  Symmetric c[5];
  Vec u[5], sum = vec_zero();
  ROLLED_ON_AMD
  for (int n = 0; n < 4; n++) {
    int offset = n < 2 ? n - 2 : n - 1;
    sum = vec_mad(splat(first_weight(offset)), fr_at(moved(s, 0, 0, offset)), sum);
  }
  UNROLL
  for (int n = 0; n < 5; n++)
    c[n] = entries_of(vertical_stiffness(point_at(moved(s, 0, 0, n - 2)), 1.0 / 6));
  real xx[5], yy[5], zz[5], xy[5], xz[5], yz[5];
#define WEIGHTS_OF(entry)                                                                          \
  second_weights(entry, c[0].entry, c[1].entry, c[2].entry, c[3].entry, c[4].entry)
  WEIGHTS_OF(xx);
  WEIGHTS_OF(yy);
  WEIGHTS_OF(zz);
  WEIGHTS_OF(xy);
  WEIGHTS_OF(xz);
  WEIGHTS_OF(yz);
#undef WEIGHTS_OF
  load_line(u, u_at(s), s.op->plane, s.u_component);
  UNROLL
  for (int n = 0; n < 5; n++) {
    if (n == 2) continue;
    Symmetric w = {xx[n], yy[n], zz[n], xy[n], xz[n], yz[n], c[n].is_diagonal};
    sum = matrix_mad(w, vec_sub(u[n], u[2]), sum);
  }
  return sum;
}

// g(k) Cr(1) u(0)
POINTWISE Vec ghost_terms(Site s) {
  Site boundary = moved(s, 0, 0, -s.depth);
  Vec ghost = load_vec(u_at(moved(boundary, 0, 0, -1)), s.u_component);
  return matrix_mad(entries_of(vertical_stiffness(point_at(boundary), s.closure->ghost[s.depth])),
                    ghost, vec_zero());
}

// Adds Cr(m) sum over q of A(k,q,m) u(q) + B(k,m) Fr(m).
POINTWISE Vec add_source_terms(Site s, int m, Vec sum) {
  Site source = moved(s, 0, 0, m - s.depth);
  sum = matrix_mad(entries_of(vertical_stiffness(point_at(source), 1.0)),
                   closure_row(s, s.closure->second[m][s.depth]), sum);
  return vec_mad(splat(s.closure->first[s.depth][m]), fr_at(source), sum);
}

POINTWISE Vec closure_vertical_terms(Site s) {
  Vec sum = ghost_terms(s);
  ROLLED
  for (int m = 0; m < s.sources; m++) sum = add_source_terms(s, m, sum);
  return sum;
}

// J L u
POINTWISE Vec classic_terms(Site s, bool closed) {
  Vec vertical = closed ? closure_vertical_terms(s) : centred_vertical_terms(s);
  return add_horizontal(load(s.op->sx + s.i), terms_along(s, closed, false), splat(s.op->sy[s.j]),
                        terms_along(s, closed, true), vertical);
}

POINTWISE Vec increment_at(Site s, Vec terms) {
  const Operands *op = s.op;
  real j_or_sz = s.geometry == CARTESIAN ? splat(op->sz[s.k])
                                         : load(op->jacobian + offset_of(op, s.i, s.j, s.k));
  return change_of_lu(epilogue_of(op, s.geometry, 1), s.geometry, j_or_sz, terms);
}

// Updates all of lu at a point of a closure's planes, or one component on a centred plane.
POINTWISE void classic_point(const Operands *op, Geometry geometry, const Closure *closure,
                             Planes planes, int component, int i, int j, int k) {
  bool closed = planes != CENTRED_PLANES;
  Site site = site_at(op, closure, planes == BOTTOM_PLANES ? BOTTOM : TOP, i, j, k);
  site.geometry = geometry;
  Vec change = increment_at(site, classic_terms(site, closed));
  ptrdiff_t at = offset_of(op, i, j, k);
  if (closed) {
    change_point(op, at, op->component, change, op->nx - i);
    return;
  }
  real one = component == 0 ? change.x : component == 1 ? change.y : change.z;
  update_component(op->update, op->lu + at + component * op->component, one, op->nx - i);
}
