// Supergrid damping on the CPU.
#pragma once

#include "kernels/cpu/row_end.h"
#include "stencil/damping.h"
#include "stencil/epilogue.h"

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
static const char *damp(const Application *application) {
  enum { BAND_POINTS = 2048, FEWEST_ROWS = 4 };
  const Damping d = *application->damping;
  int rows = d.jacobian ? d.ny : max_int(FEWEST_ROWS, BAND_POINTS / d.nx);
#pragma omp parallel for collapse(2) schedule(static) firstprivate(d)
  for (int first = 0; first < d.ny; first += rows)
    for (int k = 0; k < d.nz; k++)
      for (int j = first; j < min_int(first + rows, d.ny); j++)
        if (d.jacobian)
          damp_row(&d, CURVILINEAR, j, k);
        else
          damp_row(&d, CARTESIAN, j, k);
  return NULL;
}
