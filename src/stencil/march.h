// The fused form: visit each "source" point's coefficients once, and scatter its shares of
// G(C) u + D F to the "targets" in reach. docs/operator.md has the formulas.
//
// Its units spare most constant factors: derivatives and fluxes are DERIVATIVE_UNIT times the true
// ones, stiffnesses STIFFNESS_UNIT times, and the sums SUM_UNIT times J L u.
#pragma once

#include "stencil/epilogue.h"
#include "stencil/point.h"
#include "stencil/sparse.h"

#define DERIVATIVE_UNIT 1.5
#define STIFFNESS_UNIT 0.75
#define SUM_UNIT 4.5

POINTWISE Vec signed_by(int sign, Vec v) { return sign > 0 ? v : vec(-v.x, -v.y, -v.z); }

POINTWISE Vec middle_difference(const Vec f[5]) { return vec_sub(f[3], f[1]); }

// DERIVATIVE_UNIT D f
POINTWISE Vec scaled_derivative(const Vec f[5]) {
  return vec_mad(splat(0.125), vec_sub(f[0], f[4]), middle_difference(f));
}

// What the scaled derivative of a flux is multiplied by to give its part of a sum.
#define FLUX_FACTOR (SUM_UNIT / (DERIVATIVE_UNIT * DERIVATIVE_UNIT))

// A centred source's five shares come from three products with its stiffness. With `side` -1 or 1:
//   far(side) = C one_sided_difference(side) + side F       across = C middle_difference + F
// The target at 2 side gets FAR_SHARE far(side), the one at side near_share(), and the source
// itself OWN_SHARE (far(-1) + far(1)). No share depends on a value out of its target's reach, even
// through rounding. Results are therefore the same wherever a tile or a rank ends.
#define FAR_SHARE 0.25
#define OWN_SHARE 0.75

POINTWISE Vec one_sided_difference(int side, const Vec f[5]) {
  return vec_mad(splat(-3.0), f[2],
                 vec_mad(splat(4.0), f[2 + side], signed_by(-1, f[2 + 2 * side])));
}

POINTWISE Vec near_share(int side, Vec far, Vec across) {
  return signed_by(-1, vec_add(far, signed_by(side, across)));
}

POINTWISE Vec vertical_far(int side, RankOne c, Vec flux, const Vec u[5]) {
  return rank_one_mad(c, one_sided_difference(side, u), signed_by(side, flux));
}

// What brings a closure's A and g to these units. B takes DERIVATIVE_UNIT.
#define SECOND_TABLE_UNIT (SUM_UNIT / STIFFNESS_UNIT)

POINTWISE void scale_closure(Closure *closure) {
  for (int k = 0; k < CLOSURE_PLANES; k++) {
    closure->ghost[k] *= SECOND_TABLE_UNIT;
    for (int q = 0; q < CLOSURE_REACH; q++) {
      closure->first[k][q] *= DERIVATIVE_UNIT;
      for (int m = 0; m < CLOSURE_REACH; m++) closure->second[m][k][q] *= SECOND_TABLE_UNIT;
    }
  }
}

// A closure takes the two parts of Cr = b a' + d I apart, so that A multiplies numbers and not
// vectors. Source m, with table A(.,.,m), gives plane k b times along[k], which this sets to the
// sum over q of A(k,q,m) a.u(q).
POINTWISE void project_column(real along[CLOSURE_PLANES], const double table[][CLOSURE_REACH],
                              TableBlock block, RankOne c, const Vec column[CLOSURE_REACH]) {
  UNROLL
  for (int q = 0; q < CLOSURE_REACH; q++) {
    if (!holds(block.q, q)) continue;
    real dot = along_a(c, column[q]);
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++)
      if (holds(block.k, k))
        along[k] = q > block.q.first ? mad(table[k][q], dot, along[k]) : table[k][q] * dot;
  }
}

// What source m's Fr is multiplied by on plane k, from scaled tables.
POINTWISE double flux_weight(const Closure *closure, int k, int m) {
  return FLUX_FACTOR * closure->first[k][m];
}

// Adds both to plane k's sum.
POINTWISE Vec add_closure_share(RankOne c, real along, double weight, Vec flux, Vec sum) {
  return times_b_mad(c, along, vec_mad(splat(weight), flux, sum));
}

// The other part weighs each u(q) on plane k by the sum over m of A(k,q,m) d. This adds source m's
// term, given a part of row = A(k,.,m). `weighed` has a bit for each weight that has been started.
POINTWISE unsigned weigh_diagonal(real weights[CLOSURE_REACH], unsigned weighed,
                                  const double row[CLOSURE_REACH], Span part, real diagonal) {
  UNROLL
  for (int q = 0; q < CLOSURE_REACH; q++)
    if (holds(part, q))
      weights[q] = weighed >> q & 1 ? mad(row[q], diagonal, weights[q]) : row[q] * diagonal;
  return weighed | ((1U << part.count) - 1) << part.first;
}

POINTWISE Vec add_weighted(const real weights[CLOSURE_REACH], unsigned weighed,
                           const Vec column[CLOSURE_REACH], Vec sum) {
  UNROLL
  for (int q = 0; q < CLOSURE_REACH; q++)
    if (weighed >> q & 1) sum = vec_mad(weights[q], column[q], sum);
  return sum;
}
