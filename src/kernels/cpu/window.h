// Windows on the CPU. No vector passes the end of a row, so a row must hold a whole one.
#pragma once

#include "stencil/window.h"

// The last vector of a row overlaps the one before it. This drops the lanes that they share.
POINTWISE Vec without_first_lanes(Vec v, int lanes) {
  double values[4 * LANES] = {0};
  store_vec(values, LANES, v);
  return load_vec(values + lanes, LANES);
}

POINTWISE void window_row(const Application *application, Geometry geometry, bool is_short, int j) {
  const Operands op = *application->op;
  const Window window = application->window;
  for (int i = 0; i < op.nx; i += LANES) {
    int start = min_int(i, op.nx - LANES);
    Vec change = window_change(&op, geometry, &window, &application->closures[window.side],
                               is_short, start, j);
    if (start < i) change = without_first_lanes(change, i - start);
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
