// Windows on the CPU. A window reads some fifty streams, which is more than the caches follow, so
// each row takes several loops of a few streams each.
#pragma once

#include "kernels/cpu/row_end.h"
#include "stencil/pieces.h"
#include "stencil/window.h"
#include <omp.h>

enum { STRIP_WIDTH = 128, STRIP_PITCH = STRIP_WIDTH + 8, FLUX_ROWS = 2 * REACH + 1 };

// What a thread holds of a strip of rows. All but p_flux have an entry for each vector of a row.
typedef struct {
  double p_flux[3 * STRIP_PITCH]; // from two points before the strip
  Vec q_flux[FLUX_ROWS][STRIP_WIDTH / LANES];
  Vec vertical[STRIP_WIDTH / LANES];
} Strip;

// The vector for a row's points from x on.
POINTWISE Site site_along(Site row, int x, int width) {
  return moved(row, vector_start(x, width), 0, 0);
}

// Asks for one plane of what the site's row is the first to read.
POINTWISE void prefetch_plane(Site s, bool has_medium) {
  const Operands *op = s.op;
  ptrdiff_t at = offset_of(op, s.i, s.j + (s.depth == 0 ? REACH : 0), s.k);
  UNROLL
  for (int c = 0; c < 3; c++)
    __builtin_prefetch(u_at(moved(s, 0, REACH, 0)) + c * s.u_component, 0, 2);
  if (!has_medium) return;
  __builtin_prefetch(op->mu + at, 0, 2);
  __builtin_prefetch(op->lambda + at, 0, 2);
  if (s.geometry == CARTESIAN) return;
  UNROLL
  for (int c = 0; c < 4; c++) __builtin_prefetch(op->metric + at + c * op->component, 0, 2);
}

POINTWISE void keep_q_flux(Strip *strip, Site row, int width) {
  Vec *fluxes = strip->q_flux[(row.j + REACH) % FLUX_ROWS];
  for (int x = 0; x < width; x += LANES)
    fluxes[x / LANES] = flux_along(site_along(row, x, width), true, true);
}

POINTWISE void keep_p_flux(Strip *strip, Site row, int width) {
  for (int x = 0; x < width + 2 * REACH; x += LANES) {
    int start = vector_start(x, width + 2 * REACH);
    Site site = moved(row, start - REACH, 0, 0);
    for (int q = SHORT_SOURCES; q < SHORT_REACH; q++) prefetch_plane(moved(site, 0, 1, q), false);
    store_vec(strip->p_flux + start, STRIP_PITCH, flux_along(site, true, false));
  }
}

POINTWISE void keep_vertical_terms(Strip *strip, Site row, int width) {
  for (int x = 0; x < width; x += LANES) {
    Site site = site_along(row, x, width);
    prefetch_plane(moved(site, 0, 1 - REACH, -1), false);
    strip->vertical[x / LANES] = ghost_terms(site);
  }
  for (int m = 0; m < row.sources; m++)
    for (int x = 0; x < width; x += LANES) {
      Site site = site_along(row, x, width);
      prefetch_plane(moved(site, 0, 1, m), true);
      strip->vertical[x / LANES] = add_source_terms(site, m, strip->vertical[x / LANES]);
    }
}

POINTWISE void write_window_row(const Strip *strip, const Window *window, Site row, int width) {
  for (int x = 0; x < width; x += LANES) {
    Site site = site_along(row, x, width);
    Vec flux[FLUX_ROWS];
    load_line(flux, strip->p_flux + REACH + (site.i - row.i), 1, STRIP_PITCH);
    Vec along_p = vec_add(stiffness_terms(site, false), first_difference(flux));
    UNROLL
    for (int n = 0; n < FLUX_ROWS; n++) flux[n] = strip->q_flux[(row.j + n) % FLUX_ROWS][x / LANES];
    Vec along_q = vec_add(stiffness_terms(site, true), first_difference(flux));
    Vec terms = add_horizontal(load(site.op->sx + site.i), along_p, splat(site.op->sy[site.j]),
                               along_q, strip->vertical[x / LANES]);
    update_window(site.op, window, row.i + x, row.j,
                  lanes_from(increment_at(site, terms), x, width), width - x);
  }
}

POINTWISE void march_strip(Strip *strip, const Application *application, Geometry geometry,
                           bool is_short, Span x, Span y) {
  const Operands op = *application->op;
  const Window window = application->window;
  for (int j = y.first - 2 * REACH; j < y.first + y.count; j++) {
    Site row = window_site(&op, geometry, &window, &application->closures[window.side], is_short,
                           x.first, j);
    keep_q_flux(strip, moved(row, 0, REACH, 0), x.count);
    if (j < y.first) continue;
    keep_p_flux(strip, row, x.count);
    keep_vertical_terms(strip, row, x.count);
    write_window_row(strip, &window, row, x.count);
  }
}

static const char *apply_window(const Application *application) {
  const Operands *op = application->op;
  bool is_short = has_short_first_row(&application->closures[application->window.side]);
  int strips = ceil_div(op->nx, STRIP_WIDTH);
#pragma omp parallel
  {
    Strip strip;
    Span y = piece_of((Span){0, op->ny}, omp_get_num_threads(), omp_get_thread_num(), 1);
    for (int n = 0; n < strips && y.count > 0; n++) {
      Span x = piece_of((Span){0, op->nx}, strips, n, 1);
      if (op->geometry == CARTESIAN && is_short)
        march_strip(&strip, application, CARTESIAN, true, x, y);
      else if (op->geometry == CARTESIAN)
        march_strip(&strip, application, CARTESIAN, false, x, y);
      else if (is_short)
        march_strip(&strip, application, CURVILINEAR, true, x, y);
      else
        march_strip(&strip, application, CURVILINEAR, false, x, y);
    }
  }
  return NULL;
}
