// Supergrid damping on the CPU.
#pragma once

#include "kernels/cpu/row_end.h"
#include "stencil/damping.h"
#include "stencil/epilogue.h"

// What the next row reads first. Memory is slow to serve so many streams unasked.
POINTWISE void prefetch_damping(const Damping *d, DampingForm form, const bool damps[3],
                                ptrdiff_t at) {
  ptrdiff_t ahead = at + d->row, step = damps[2] ? d->plane : damps[1] ? d->row : 0;
  __builtin_prefetch(d->density + ahead + (form.reach - 1) * step, 0, 2);
  if (form.geometry == CURVILINEAR)
    __builtin_prefetch(d->jacobian + ahead + (form.reach - 1) * step, 0, 2);
  UNROLL
  for (int c = 0; c < 3; c++, ahead += d->component) {
    __builtin_prefetch(d->u + ahead + form.reach * step, 0, 2);
    __builtin_prefetch(d->previous + ahead + form.reach * step, 0, 2);
    __builtin_prefetch(d->next + ahead, 0, 2);
  }
}

// The longest run of a row's vectors that are not damped along it.
static Span calm_vectors(const Damping *d, DampingForm form) {
  Span longest = {0, 0}, run = {0, 0};
  for (int i = 0; i < d->nx; i++) {
    if (damps_at(d, form, 0, i)) run = (Span){(i / LANES + 1) * LANES, 0};
    if ((i + 1) % LANES == 0 || i + 1 == d->nx) run.count = max_int(i + 1 - run.first, 0);
    if (run.count > longest.count) longest = run;
  }
  return longest;
}

POINTWISE void damp_row(const Damping *d, DampingForm form, Span calm, int j, int k) {
  bool damps[] = {true, damps_at(d, form, 1, j), damps_at(d, form, 2, k)};
  for (int i = 0; i < d->nx; i += LANES) {
    if (i == calm.first && !damps[1] && !damps[2]) i += calm.count;
    if (i >= d->nx) break;
    damps[0] = !holds(calm, i);
    ptrdiff_t at = i + j * d->row + k * d->plane;
    prefetch_damping(d, form, damps, at);
    Vec change = lanes_from(damping_change(d, form, damps, vector_start(i, d->nx), j, k), i, d->nx);
    double *next = d->next + at;
    update_lu(SW4CK_ADD, IN_TURN, next, next + d->component, next + 2 * d->component, change,
              d->nx - i);
  }
}

static void damp_rows(const Damping *d, Span calm, Span rows, int k) {
  for (int j = rows.first; j < rows.first + rows.count; j++)
    if (d->jacobian && d->reach == 2)
      damp_row(d, (DampingForm){CURVILINEAR, 2}, calm, j, k);
    else if (d->jacobian)
      damp_row(d, (DampingForm){CURVILINEAR, 3}, calm, j, k);
    else if (d->reach == 2)
      damp_row(d, (DampingForm){CARTESIAN, 2}, calm, j, k);
    else
      damp_row(d, (DampingForm){CARTESIAN, 3}, calm, j, k);
}

// A thread takes a band of rows down through the planes, so that the planes in reach stay in cache.
// The layers lie in few of the bands, so these are dealt out as threads come free.
static const char *damp(const Application *application) {
  enum { BAND_POINTS = 2048, FEWEST_ROWS = 4, PLANES_TOGETHER = 16 };
  const Damping d = *application->damping;
  int rows = d.jacobian ? d.ny : max_int(FEWEST_ROWS, BAND_POINTS / d.nx);
  Span calm = calm_vectors(&d, (DampingForm){CARTESIAN, d.reach});
#pragma omp parallel for collapse(2) schedule(dynamic, d.jacobian ? 1 : PLANES_TOGETHER)           \
    firstprivate(d)
  for (int first = 0; first < d.ny; first += rows)
    for (int k = 0; k < d.nz; k++)
      damp_rows(&d, calm, (Span){first, min_int(rows, d.ny - first)}, k);
  return NULL;
}
