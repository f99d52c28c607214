// Windows on the CPU.
#pragma once

#include "kernels/cpu/row_end.h"
#include "stencil/window.h"

// What the next row reads first. A window has some fifty streams, more than memory serves unasked.
POINTWISE void prefetch_window(Site site) {
  const Operands *op = site.op;
  ptrdiff_t at = offset_of(op, site.i, site.j + 1, site.k), down = site.direction * op->plane;
  const double *u = op->u + at + (ptrdiff_t)REACH * op->row;
  for (int q = -1; q < site.reach; q++) {
    UNROLL
    for (int c = 0; c < 3; c++) __builtin_prefetch(u + q * down + c * site.u_component, 0, 2);
  }
  for (int m = 0; m < site.sources; m++) {
    ptrdiff_t source = at + (m == 0 ? (ptrdiff_t)REACH * op->row : m * down);
    __builtin_prefetch(op->mu + source, 0, 2);
    __builtin_prefetch(op->lambda + source, 0, 2);
    UNROLL
    for (int c = 0; c < 4; c++)
      if (site.geometry == CURVILINEAR)
        __builtin_prefetch(op->metric + source + c * op->component, 0, 2);
  }
}

POINTWISE void window_row(const Application *application, Geometry geometry, bool is_short, int j) {
  const Operands op = *application->op;
  const Window window = application->window;
  for (int i = 0; i < op.nx; i += LANES) {
    Site site = window_site(&op, geometry, &window, &application->closures[window.side], is_short,
                            vector_start(i, op.nx), j);
    prefetch_window(site);
    Vec change = lanes_from(window_change(site), i, op.nx);
    update_window(&op, &window, i, j, change, op.nx - i);
  }
}

static const char *apply_window(const Application *application) {
  bool is_short = has_short_first_row(&application->closures[application->window.side]);
  bool is_cartesian = application->op->geometry == CARTESIAN;
#pragma omp parallel for schedule(static)
  for (int j = 0; j < application->op->ny; j++)
    if (is_cartesian && is_short)
      window_row(application, CARTESIAN, true, j);
    else if (is_cartesian)
      window_row(application, CARTESIAN, false, j);
    else if (is_short)
      window_row(application, CURVILINEAR, true, j);
    else
      window_row(application, CURVILINEAR, false, j);
  return NULL;
}
