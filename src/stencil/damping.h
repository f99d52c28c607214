// SW4's supergrid damping of fourth order, as docs/sw4.md writes it.
#pragma once

#include "stencil/point.h"

// Functions of one direction's index.
typedef struct {
  const double *strength, *stretch, *taper;
} DampingProfile;

// Each pointer addresses the first computed point, and two more lie on every side of those.
typedef struct Damping {
  int nx, ny, nz;
  ptrdiff_t row, plane, component;
  double *next;
  const double *u, *previous, *density;
  const double *jacobian;     // NULL on a Cartesian grid
  DampingProfile profiles[3]; // a curvilinear grid is not damped along k, and has none for it
  double coefficient;
} Damping;

POINTWISE real mass_at(const Damping *d, Geometry geometry, ptrdiff_t at) {
  return geometry == CARTESIAN ? load(d->density + at)
                               : load(d->density + at) * load(d->jacobian + at);
}

POINTWISE Vec motion_at(const Damping *d, ptrdiff_t at) {
  return vec_sub(load_vec(d->u + at, d->component), load_vec(d->previous + at, d->component));
}

// Adds `factor` times the second difference of (mass, strength and the second difference of the
// motion), along one direction. `strength` is at the offsets -1..1.
POINTWISE Vec add_fourth_difference(const Damping *d, Geometry geometry, ptrdiff_t at,
                                    ptrdiff_t step, real factor, const real strength[3], Vec sum) {
  Vec motion[5];
  UNROLL
  for (int n = 0; n < 5; n++) motion[n] = motion_at(d, at + (n - REACH) * step);
  UNROLL
  for (int n = 0; n < 3; n++) {
    real weight = (n == 1 ? -2.0 : 1.0) * factor * strength[n];
    Vec second = vec_mad(splat(-2.0), motion[n + 1], vec_add(motion[n], motion[n + 2]));
    sum = vec_mad(weight * mass_at(d, geometry, at + (n - 1) * step), second, sum);
  }
  return sum;
}

// What is added to the next level.
POINTWISE Vec damping_change(const Damping *d, Geometry geometry, int i, int j, int k) {
  const DampingProfile *x = &d->profiles[0], *y = &d->profiles[1], *z = &d->profiles[2];
  ptrdiff_t at = i + j * d->row + k * d->plane;
  double taper_z = geometry == CARTESIAN ? z->taper[k] : 1;
  real taper_x = load(x->taper + i);
  real along_x[] = {load(x->strength + i - 1), load(x->strength + i), load(x->strength + i + 1)};
  real along_y[] = {splat(y->strength[j - 1]), splat(y->strength[j]), splat(y->strength[j + 1])};
  Vec sum = add_fourth_difference(d, geometry, at, 1, y->taper[j] * taper_z * load(x->stretch + i),
                                  along_x, vec_zero());
  sum = add_fourth_difference(d, geometry, at, d->row, y->stretch[j] * taper_z * taper_x, along_y,
                              sum);
  if (geometry == CARTESIAN) {
    real along_z[] = {splat(z->strength[k - 1]), splat(z->strength[k]), splat(z->strength[k + 1])};
    sum = add_fourth_difference(d, geometry, at, d->plane, z->stretch[k] * y->taper[j] * taper_x,
                                along_z, sum);
  }
  return vec_scale(-d->coefficient / mass_at(d, geometry, at), sum);
}
