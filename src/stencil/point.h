// The operator's formulas at one point, in the notation of docs/operator.md.
//
// A "line" is five values along one direction, at offsets -2..2. Formulas are written for the
// p direction; q is p with the x and y components swapped.
//
// A point's geometry is always a constant, so a kernel has no code or registers for the other one.
// The Cartesian formulas are the curvilinear ones for m1^2 = 1 / sz, m4^2 = sz and J = h^2 / sz.
#pragma once

#include "stencil/operands.h"
#include "stencil/real.h"

// The coefficient arrays' values at a point.
typedef struct {
  real mu, lambda, m1, m2, m3, m4;
} Medium;

typedef struct {
  real mu, lambda, m1, sx, sy;
  Vec a;
  real sz, over_sz; // in place of m1 and a, if it is CARTESIAN
  double direction;
  Geometry geometry;
} Point;

// The two distinct entries of the diagonal matrix Cp.
typedef struct __attribute__((aligned(16))) {
  real along, across;
} Stiffness;

// The matrix b a' + diagonal I.
typedef struct {
  Vec a, b;
  real diagonal;
  bool along_z; // a = (0, 0, 1), and b is a multiple of it
} RankOne;

typedef struct {
  real xx, yy, zz, xy, xz, yz;
  bool is_diagonal;
} Symmetric;

POINTWISE void load_line(Vec line[5], const double *centre, ptrdiff_t step, ptrdiff_t component) {
  UNROLL
  for (int n = 0; n < 5; n++) line[n] = load_vec(centre + (n - 2) * step, component);
}

POINTWISE Medium load_medium(const Operands *op, ptrdiff_t at) {
  Vec m = load_vec(op->metric + op->component + at, op->component);
  Medium medium = {load(op->mu + at), load(op->lambda + at), load(op->metric + at), m.x, m.y, m.z};
  return medium;
}

// Counting planes upward (direction -1) turns Dr into -Dr. The terms with a single Dr are just
// those with a single factor m1, so negating m1 makes up for it.
POINTWISE Point make_point(Medium m, real sx, real sy, double direction) {
  Point p = {
      m.mu,       m.lambda,   direction * m.m1, sx,         sy, vec(m.m2 * sx, m.m3 * sy, m.m4),
      splat(1.0), splat(1.0), direction,        CURVILINEAR};
  return p;
}

POINTWISE Point cartesian_point(real mu, real lambda, Vec stretch, real over_sz, double direction) {
  Point p = {mu,         lambda,    splat(1.0), stretch.x, stretch.y,
             vec_zero(), stretch.z, over_sz,    direction, CARTESIAN};
  return p;
}

POINTWISE Point swap_directions(Point p) {
  Point swapped = p;
  swapped.sx = p.sy;
  swapped.sy = p.sx;
  swapped.a = swap_xy(p.a);
  return swapped;
}

POINTWISE void swap_line(Vec line[5]) {
  UNROLL
  for (int n = 0; n < 5; n++) line[n] = swap_xy(line[n]);
}

// D f = 2/3 (f1 - f-1) - 1/12 (f2 - f-2)
POINTWISE double first_weight(int offset) {
  return offset == 1 || offset == -1 ? offset * (2.0 / 3) : offset * (-1.0 / 24);
}

POINTWISE Vec first_difference(const Vec f[5]) {
  return vec_mad(splat(first_weight(1)), vec_sub(f[3], f[1]),
                 vec_scale(splat(first_weight(-2)), vec_sub(f[0], f[4])));
}

// The weights of 6 G(c) f = sum of w_n (f_n - f_0); w[2] is not used.
POINTWISE void second_weights(real w[5], real c0, real c1, real c2, real c3, real c4) {
  w[0] = mad(-0.75, c2 + c0, c1);
  w[1] = mad(3.0, c2 + c1, c0 + c3);
  w[3] = mad(3.0, c2 + c3, c4 + c1);
  w[4] = mad(-0.75, c2 + c4, c3);
}

// 6 Gp(Cp) u
POINTWISE Vec second_difference(const Stiffness c[5], const Vec u[5]) {
  real along[5], across[5];
  second_weights(along, c[0].along, c[1].along, c[2].along, c[3].along, c[4].along);
  second_weights(across, c[0].across, c[1].across, c[2].across, c[3].across, c[4].across);
  Vec d = vec_sub(u[0], u[2]);
  Vec sum = vec(along[0] * d.x, across[0] * d.y, across[0] * d.z);
  UNROLL
  for (int n = 1; n < 5; n++) {
    if (n == 2) continue;
    d = vec_sub(u[n], u[2]);
    sum = vec(mad(along[n], d.x, sum.x), mad(across[n], d.y, sum.y), mad(across[n], d.z, sum.z));
  }
  return sum;
}

// scale Cp, where Cp = m1^2 sx diag(2 mu + lambda, mu, mu)
POINTWISE Stiffness horizontal_stiffness(Point p, double scale) {
  if (p.geometry == CARTESIAN) {
    real factor = scale * p.over_sz * p.sx;
    Stiffness c = {factor * mad(2.0, p.mu, p.lambda), factor * p.mu};
    return c;
  }
  real factor = scale * p.m1, to_p = p.m1 * p.sx; // grouped so that Cq and the fluxes share most
  Stiffness c = {factor * mad(2.0, p.mu, p.lambda) * to_p, factor * (p.mu * to_p)};
  return c;
}

POINTWISE Vec stiffness_mad(Stiffness c, Vec v, Vec add) {
  return vec(mad(c.along, v.x, add.x), mad(c.across, v.y, add.y), mad(c.across, v.z, add.z));
}

// Fp = m1 (N(e1,e2) Q + N(e1,a) R), from dq = Dq u and r = Dr u
POINTWISE Vec horizontal_flux(Point p, Vec dq, Vec r) {
  if (p.geometry == CARTESIAN) {
    real to_q = p.over_sz * p.sy;
    return vec(p.lambda * mad(to_q, dq.y, p.direction * r.z), p.mu * to_q * dq.x,
               p.direction * p.mu * r.x);
  }
  real to_q = p.m1 * p.sy, mu = p.m1 * p.mu, lambda = p.m1 * p.lambda;
  // Not fused, so that they are the same for Fq.
  real dilation = mad(p.a.z, r.z, p.a.x * r.x + p.a.y * r.y), shear = p.a.y * r.x + p.a.x * r.y;
  return vec(mad(lambda, mad(to_q, dq.y, dilation), (mu + mu) * (p.a.x * r.x)),
             mu * mad(to_q, dq.x, shear), mu * mad(p.a.z, r.x, p.a.x * r.z));
}

// Fr = N(a,e1) P + N(a,e2) Q, from dp = Dp u and dq = Dq u: the stress of P and Q, times a
POINTWISE Vec vertical_flux(Point p, Vec dp, Vec dq) {
  if (p.geometry == CARTESIAN) {
    real sx = p.direction * p.sx, sy = p.direction * p.sy;
    return vec(p.mu * sx * dp.z, p.mu * sy * dq.z, p.lambda * mad(sx, dp.x, sy * dq.y));
  }
  real to_p = p.m1 * p.sx, to_q = p.m1 * p.sy;
  real mu_p = p.mu * to_p, mu_q = p.mu * to_q, x = to_p * dp.x, y = to_q * dq.y;
  real zz = p.lambda * (x + y), xx = mad(p.mu + p.mu, x, zz), yy = mad(p.mu + p.mu, y, zz);
  real xy = mad(mu_p, dp.y, mu_q * dq.x), xz = mu_p * dp.z, yz = mu_q * dq.z;
  return vec(vec_dot(vec(xx, xy, xz), p.a), vec_dot(vec(xy, yy, yz), p.a),
             vec_dot(vec(xz, yz, zz), p.a));
}

// scale Cr, where Cr = (lambda + mu) a a' + mu |a|^2 I
POINTWISE RankOne vertical_stiffness(Point p, double scale) {
  if (p.geometry == CARTESIAN) {
    real factor = scale * p.sz, zero = splat(0.0);
    RankOne c = {vec(zero, zero, splat(1.0)), vec(zero, zero, factor * (p.lambda + p.mu)),
                 factor * p.mu, true};
    return c;
  }
  RankOne c = {p.a, vec_scale(scale * (p.lambda + p.mu), p.a), scale * p.mu * vec_dot(p.a, p.a),
               false};
  return c;
}

POINTWISE real along_a(RankOne c, Vec v) { return c.along_z ? v.z : vec_dot(c.a, v); }

POINTWISE Vec times_b_mad(RankOne c, real factor, Vec add) {
  return c.along_z ? vec(add.x, add.y, mad(factor, c.b.z, add.z)) : vec_mad(factor, c.b, add);
}

POINTWISE Vec rank_one_mad(RankOne c, Vec v, Vec add) {
  if (c.along_z)
    return vec(mad(c.diagonal, v.x, add.x), mad(c.diagonal, v.y, add.y),
               mad(c.diagonal + c.b.z, v.z, add.z));
  return vec_mad(vec_dot(c.a, v), c.b, vec_mad(c.diagonal, v, add));
}

POINTWISE Symmetric entries_of(RankOne c) {
  Symmetric m = {mad(c.b.x, c.a.x, c.diagonal),
                 mad(c.b.y, c.a.y, c.diagonal),
                 mad(c.b.z, c.a.z, c.diagonal),
                 c.b.x * c.a.y,
                 c.b.x * c.a.z,
                 c.b.y * c.a.z,
                 c.along_z};
  if (c.along_z) m.xx = m.yy = c.diagonal;
  return m;
}

POINTWISE Vec matrix_mad(Symmetric c, Vec v, Vec add) {
  if (c.is_diagonal)
    return vec(mad(c.xx, v.x, add.x), mad(c.yy, v.y, add.y), mad(c.zz, v.z, add.z));
  add = vec_mad(v.z, vec(c.xz, c.yz, c.zz), add);
  add = vec_mad(v.y, vec(c.xy, c.yy, c.yz), add);
  return vec_mad(v.x, vec(c.xx, c.xy, c.xz), add);
}

// sx along_p + sy along_q, where along_q still has x and y swapped
POINTWISE Vec add_horizontal(real sx, Vec along_p, real sy, Vec along_q, Vec add) {
  return vec_mad(sx, along_p, vec_mad(sy, swap_xy(along_q), add));
}

POINTWISE void load_column(Vec column[CLOSURE_REACH], const double *boundary, ptrdiff_t step,
                           ptrdiff_t component) {
  UNROLL
  for (int q = 0; q < CLOSURE_REACH; q++) column[q] = load_vec(boundary + q * step, component);
}

// Part of one row of a closure table, times those of the eight planes next to the boundary.
POINTWISE Vec table_part(const double weights[CLOSURE_REACH], Span part,
                         const Vec column[CLOSURE_REACH]) {
  Vec sum = vec_scale(splat(weights[part.first]), column[part.first]);
  UNROLL
  for (int q = 1; q < CLOSURE_REACH; q++)
    if (q > part.first && holds(part, q)) sum = vec_mad(splat(weights[q]), column[q], sum);
  return sum;
}

POINTWISE Vec table_row(const double weights[CLOSURE_REACH], const Vec column[CLOSURE_REACH]) {
  Span all = {0, CLOSURE_REACH};
  return table_part(weights, all, column);
}
