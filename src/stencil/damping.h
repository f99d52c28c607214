// SW4's supergrid damping of fourth and sixth order, as docs/sw4.md writes it.
#pragma once

#include "stencil/point.h"

// Functions of one direction's index.
typedef struct {
  const double *strength, *stretch, *taper;
} DampingProfile;

// Each pointer addresses the first computed point, and `reach` more lie on every side of those.
typedef struct Damping {
  int nx, ny, nz;
  int reach; // half the order
  ptrdiff_t row, plane, component;
  double *next;
  const double *u, *previous, *density;
  const double *jacobian;     // NULL on a Cartesian grid
  DampingProfile profiles[3]; // a curvilinear grid is not damped along k, and has none for it
  double coefficient;
} Damping;

enum { LONGEST_DAMPING_REACH = 3 };

// What a kernel of damping knows when it is compiled.
typedef struct {
  Geometry geometry;
  int reach;
} DampingForm;

// Whether a direction damps the point with this index. Outside the absorbing layers none does.
POINTWISE bool damps_at(const Damping *d, DampingForm form, int direction, int index) {
  if (direction == 2 && form.geometry == CURVILINEAR) return false;
  bool damps = false;
  UNROLL
  for (int n = 1 - LONGEST_DAMPING_REACH; n < LONGEST_DAMPING_REACH; n++)
    if (n > -form.reach && n < form.reach) damps |= d->profiles[direction].strength[index + n] != 0;
  return damps;
}

POINTWISE real mass_at(const Damping *d, Geometry geometry, ptrdiff_t at) {
  return geometry == CARTESIAN ? load(d->density + at)
                               : load(d->density + at) * load(d->jacobian + at);
}

POINTWISE Vec motion_at(const Damping *d, ptrdiff_t at) {
  return vec_sub(load_vec(d->u + at, d->component), load_vec(d->previous + at, d->component));
}

// Adds `factor` times one direction's term: the difference of order `reach` of (mass, strength and
// that difference of the motion), with the sign that makes its middle weight positive.
POINTWISE Vec add_damping_term(const Damping *d, DampingForm form, int direction, int index,
                               ptrdiff_t at, real factor, Vec sum) {
  const ptrdiff_t step = direction == 0 ? 1 : direction == 1 ? d->row : d->plane;
  const double *strength = d->profiles[direction].strength + index;
  // The loops have constant bounds, or AMD's compiler would leave these arrays in scratch.
  enum { LONGEST_LINE = 2 * LONGEST_DAMPING_REACH + 1 };
  Vec motion[LONGEST_LINE] = {};
  real weights[LONGEST_LINE] = {};
  UNROLL
  for (int n = 0; n < LONGEST_LINE; n++) {
    int offset = n - form.reach;
    if (offset <= form.reach) motion[n] = motion_at(d, at + offset * step);
    if (n > 0 && offset < form.reach)
      weights[n - 1] = (direction == 0 ? load(strength + offset) : splat(strength[offset])) *
                       mass_at(d, form.geometry, at + offset * step);
  }
  UNROLL
  for (int n = 0; n <= LONGEST_DAMPING_REACH; n++) {
    if (n > form.reach) continue;
    const Vec *m = motion + n;
    if (form.reach == 2) {
      Vec second = vec_mad(splat(-2.0), m[1], vec_add(m[0], m[2]));
      sum = vec_mad((n == 1 ? -2.0 : 1.0) * factor * weights[n], second, sum);
    } else { // a third difference lies between two points, and takes the mean of their weights
      double half_binomial = (n % 2 ? -1 : 1) * (n % 3 ? 1.5 : 0.5);
      Vec third = vec_mad(splat(3.0), vec_sub(m[1], m[2]), vec_sub(m[3], m[0]));
      sum = vec_mad(half_binomial * factor * (weights[n] + weights[n + 1]), third, sum);
    }
  }
  return sum;
}

// What is added to the next level. `damps` leaves out directions whose strength is zero here.
POINTWISE Vec damping_change(const Damping *d, DampingForm form, const bool damps[3], int i, int j,
                             int k) {
  const DampingProfile *x = &d->profiles[0], *y = &d->profiles[1], *z = &d->profiles[2];
  ptrdiff_t at = i + j * d->row + k * d->plane;
  double taper_z = form.geometry == CARTESIAN ? z->taper[k] : 1;
  real taper_x = load(x->taper + i);
  Vec sum = vec_zero();
  if (damps[0])
    sum = add_damping_term(d, form, 0, i, at, y->taper[j] * taper_z * load(x->stretch + i), sum);
  if (damps[1]) sum = add_damping_term(d, form, 1, j, at, y->stretch[j] * taper_z * taper_x, sum);
  if (form.geometry == CARTESIAN && damps[2])
    sum = add_damping_term(d, form, 2, k, at, z->stretch[k] * y->taper[j] * taper_x, sum);
  return vec_scale(-d->coefficient / mass_at(d, form.geometry, at), sum);
}
