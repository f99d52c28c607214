// The fused form: march through "source" planes, visiting each one's coefficients once, and
// scatter its share of Gr(Cr) u + Dr Fr to the "target" planes in reach.
#pragma once

#include "stencil/point.h"

// A run of planes, counted from its first source. The last two sources are not targets; nor are
// the first two, unless the run starts at a closure.
typedef struct {
  int origin;    // k of source 0
  int direction; // 1 or -1
  int sources;   // 0 if there is nothing to do
  bool closed;
} Segment;

// Columns are marched from both ends towards a plane that depends on nothing but nz and the
// closures, so the order of every sum is the same however a grid is tiled or cut.
POINTWISE int planes_of_side(const Operands *op, int side) {
  int upper = op->nz / 2;
  if (op->closed[TOP]) upper = max_int(upper, CLOSURE_PLANES);
  if (op->closed[BOTTOM]) upper = min_int(upper, op->nz - CLOSURE_PLANES);
  return side == TOP ? upper : op->nz - upper;
}

POINTWISE int planes_of_longer_side(const Operands *op) {
  return max_int(planes_of_side(op, TOP), planes_of_side(op, BOTTOM));
}

// Piece number `piece` of a side cut into pieces of `length` planes, CLOSURE_PLANES or more.
POINTWISE Segment segment_of(const Operands *op, int side, int piece, int length) {
  int first = piece * length, targets = min_int(length, planes_of_side(op, side) - first);
  bool closed = op->closed[side] && piece == 0;
  int lead = closed ? 0 : REACH, depth = first - lead;
  Segment s = {side == TOP ? depth : op->nz - 1 - depth, side == TOP ? 1 : -1,
               targets > 0 ? lead + targets + REACH : 0, closed};
  return s;
}

// The piece length that finishes soonest when `workers` share the pieces of `columns` half columns.
POINTWISE int best_piece_length(const Operands *op, long columns, long workers) {
  enum { START_COST = 4, MOST_PIECES = 512 }; // a piece costs about four planes more than it has
  int planes = planes_of_longer_side(op);
  int best = planes;
  long best_cost = -1;
  for (int pieces = 1; pieces <= min_int(ceil_div(planes, CLOSURE_PLANES), MOST_PIECES); pieces++) {
    int length = max_int(ceil_div(planes, pieces), CLOSURE_PLANES);
    long cost = (columns * pieces + workers - 1) / workers * (length + START_COST);
    if (best_cost < 0 || cost < best_cost) best_cost = cost, best = length;
  }
  return best;
}

POINTWISE bool is_target(Segment s, int n) {
  return n >= (s.closed ? 0 : REACH) && n < s.sources - REACH;
}

// Planes outside a segment feed only sums that are thrown away, so any plane may stand in.
POINTWISE int clamp_source(Segment s, int n) { return max_int(0, min_int(n, s.sources - 1)); }

// Moves what a source plane, with Cr = c and Fr = flux, gives to the target at `offset` (-2, -1, 1
// or 2) from the sum of its own plane, `centre`, to that target's. The one at 2 starts here.
POINTWISE void scatter_centred(int offset, Symmetric c, Vec flux, const Vec u[5], Vec *target,
                               Vec *centre) {
  int side = offset > 0 ? 1 : -1;
  Vec near = vec_scale(splat(1.0 / 6), vec_sub(u[2 + side], u[2])),
      far = vec_sub(u[2 + 2 * side], u[2]);
  Vec behind = vec_scale(splat(1.0 / 6), vec_sub(u[2 - side], u[2]));
  Vec s = offset == side ? vec_mad(splat(1.0 / 6), far, vec_mad(splat(-5.0), near, behind))
                         : vec_mad(splat(-1.0 / 24), far, near);
  Vec weighted = vec_scale(splat(first_weight(offset == side ? 1 : -2)), flux);
  if (offset == 1 || offset == -2) weighted = vec(-weighted.x, -weighted.y, -weighted.z);
  Vec share = matrix_mad(c, s, weighted);
  *target = offset == 2 ? share : vec_add(*target, share);
  *centre = vec_sub(*centre, share);
}

// Starts the closure planes' sums with g(k) Cr(1) u(0).
POINTWISE void start_closure(Vec sums[CLOSURE_PLANES], const Closure *closure, Symmetric c,
                             Vec ghost) {
  Vec term = matrix_mad(c, ghost, vec_zero());
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++) sums[k] = vec_scale(splat(closure->ghost[k]), term);
}

// Adds to `sum` what source plane m, with Cr = c and Fr = flux, gives to closure plane k:
// s is the sum over q of A(k,q,m) u(q), and the weight is B(k,m).
POINTWISE Vec add_closure_share(Symmetric c, Vec s, double weight, Vec flux, Vec sum) {
  return matrix_mad(c, s, vec_mad(splat(weight), flux, sum));
}
