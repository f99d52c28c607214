// Supergrid damping on the CPU.
#pragma once

#include "kernels/cpu/row_end.h"
#include "stencil/damping.h"
#include "stencil/update.h"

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

// What the next row reads first. Memory is slow to serve so many streams unasked.
POINTWISE void prefetch_damping(const Damping *d, Geometry geometry, ptrdiff_t at) {
  ptrdiff_t ahead = at + d->row, reach = geometry == CARTESIAN ? d->plane : d->row;
  __builtin_prefetch(d->density + ahead + reach, 0, 2);
  if (geometry == CURVILINEAR) __builtin_prefetch(d->jacobian + ahead + reach, 0, 2);
  UNROLL
  for (int c = 0; c < 3; c++, ahead += d->component) {
    __builtin_prefetch(d->u + ahead + REACH * reach, 0, 2);
    __builtin_prefetch(d->previous + ahead + REACH * reach, 0, 2);
    __builtin_prefetch(d->next + ahead, 0, 2);
  }
}

POINTWISE void damp_row(const Damping *d, Geometry geometry, int j, int k) {
  for (int i = 0; i < d->nx; i += LANES) {
    ptrdiff_t at = i + j * d->row + k * d->plane;
    prefetch_damping(d, geometry, at);
    Vec change = lanes_from(damping_change(d, geometry, vector_start(i, d->nx), j, k), i, d->nx);
    double *next = d->next + at;
    update_lu(SW4CK_ADD, IN_TURN, next, next + d->component, next + 2 * d->component, change,
              d->nx - i);
  }
}

// A thread takes a band of rows down through the planes, so that five planes of it stay in cache.
static void damp(const Damping *damping) {
  enum { BAND_POINTS = 2048, FEWEST_ROWS = 4 };
  const Damping d = *damping;
  int rows = d.jacobian ? d.ny : max_int(FEWEST_ROWS, BAND_POINTS / d.nx);
#pragma omp parallel for collapse(2) schedule(static) firstprivate(d)
  for (int first = 0; first < d.ny; first += rows)
    for (int k = 0; k < d.nz; k++)
      for (int j = first; j < min_int(first + rows, d.ny); j++)
        if (d.jacobian)
          damp_row(&d, CURVILINEAR, j, k);
        else
          damp_row(&d, CARTESIAN, j, k);
}
