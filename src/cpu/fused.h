// The fused kernel. A thread takes a tile of columns and marches through one segment of planes,
// a row at a time, with the tile's u, fluxes and sums in its own cache.
#pragma once

#include "cpu/rows.h"
#include <omp.h>
#include <stdlib.h>

static void visit_row(const Tile *t, const Row *row, bool target) {
  int n = row->n;
  bool closed = t->segment.closed;
  differentiate_row(t, row, target);
  vertical_flux_row(t, row);
  if (target) rim_columns(t, row), horizontal_flux_row(t, row);
  if (closed && n == 0) start_closure_row(t, row->y);
  if (closed && n < CLOSURE_REACH) closure_scatter_row(t, row);
  if (!closed || n >= CLOSURE_PLANES - REACH) centred_scatter_row(t, row);
  if (target) gather_p_row(t, row);
  for (int k = 0; closed && n == CLOSURE_REACH - 1 && k < CLOSURE_PLANES; k++)
    write_row(t, k, row->y);
  if (is_target(t->segment, n - REACH) && !on_closure(t, n - REACH))
    write_row(t, n - REACH, row->y);
}

static void visit_source(const Tile *t, int n, int staged) {
  bool target = is_target(t->segment, n);
  int incoming = n + REACH + 1;
  Row row = {.n = n, .boundary = staged_row(t, 0, -REACH)};
  for (int d = 0; d < 5; d++)
    row.u[d] = staged_row(t, clamp_source(t->segment, n + d - REACH), -REACH);
  for (row.y = -REACH; row.y < t->height + REACH; row.y++) {
    row.at = global_offset(t, n, row.y);
    if (row.y >= 0 && row.y < t->height)
      visit_row(t, &row, target);
    else if (target)
      rim_row(t, &row);
    if (target && row.y >= REACH)
      gather_q_row(t, n, row.y - REACH, row_ahead(t, max_int(incoming, staged), row.y, REACH));
    if (incoming >= staged && incoming < t->segment.sources) stage_row(t, incoming, row.y);
    row.boundary += ROW;
    for (int d = 0; d < 5; d++) row.u[d] += ROW;
  }
}

static void march_tile(const Tile *t, const Application *application) {
  int staged = t->segment.closed ? CLOSURE_REACH : REACH + 1;
  for (int x = -REACH; x < t->width + REACH; x++) t->scratch->sx[MARGIN + x] = t->op.sx[t->i + x];
  for (int y = -REACH; y < t->height + REACH; y++)
    for (int n = 0; n < staged; n++) stage_row(t, n, y);
  for (int n = 0; n < t->segment.sources; n++) {
    visit_source(t, n, staged);
    if (application->poll && omp_get_thread_num() == 0)
      application->poll(application->poll_argument);
  }
}

static bool fused(const Application *application) {
  const Operands *op = application->op;
  int tiles_i = ceil_div(op->nx, WIDTH), tiles_j = ceil_div(op->ny, HEIGHT);
  int width = ceil_div(ceil_div(op->nx, tiles_i), LANES) * LANES,
      height = ceil_div(op->ny, tiles_j);
  int length = best_piece_length(op, 2L * tiles_i * tiles_j, omp_get_max_threads());
  int pieces = ceil_div(planes_of_longer_side(op), length);
  bool complete = true;
#pragma omp parallel reduction(&& : complete)
  {
    // Zeroed, since lanes past a row's end compute on it, and denormal rubbish would be slow.
    char *memory = calloc(1, sizeof(Scratch) + _Alignof(Scratch));
    complete = memory;
#pragma omp for collapse(4) schedule(dynamic) nowait
    for (int j = 0; j < op->ny; j += height)
      for (int piece = 0; piece < pieces; piece++)
        for (int side = TOP; side <= BOTTOM; side++)
          for (int i = 0; i < op->nx; i += width) {
            if (!memory) continue;
            Tile t = {*op,
                      &application->closures[side],
                      (Scratch *)(memory + -(size_t)memory % _Alignof(Scratch)),
                      segment_of(op, side, piece, length),
                      i,
                      j,
                      min_int(width, op->nx - i),
                      min_int(height, op->ny - j)};
            if (t.segment.sources > 0 &&
                part_has_tile(&application->part, op, i, j, t.width, t.height))
              march_tile(&t, application);
          }
    free(memory);
  }
  return complete;
}
