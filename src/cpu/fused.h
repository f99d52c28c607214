// The fused kernel. A thread takes a tile of columns and marches through one segment of planes,
// a row at a time, with the tile's u, fluxes and sums in its own cache.
#pragma once

#include "cpu/rows.h"
#include <omp.h>
#include <stdlib.h>

static void visit_source(const Tile *t, int n, int staged) {
  int incoming = n + REACH + 1;
  for (int y = -REACH; y < t->height + REACH; y++) {
    bool inside = y >= 0 && y < t->height;
    if (inside)
      visit_row(t, n, y, staged);
    else if (is_target(t->segment, n))
      visit_rim_row(t, n, y, staged);
    if (inside && t->segment.closed && n == CLOSURE_REACH - 1) write_closure_row(t, y);
    if (incoming >= staged && incoming < t->segment.sources) stage_row(t, incoming, y);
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
