// The fused kernel: cuts the grid into tiles and shares them among the threads. A point's sum is
// added up in the same order however the grid is cut.
#pragma once

#include "kernels/cpu/plan.h"
#include "kernels/cpu/rows.h"
#include "stencil/pieces.h"
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

// Every thread calls this.
static void share_columns(Tile *t, const Application *application,
                          const OrientedClosure closures[2], Span x, Span y) {
  if (x.count == 0 || y.count == 0) return;
  int tiles_i = ceil_div(x.count, WIDTH);
  int tiles_k = max_int(1, ceil_div(t->op.nz - 2 * REACH, DEPTH - 2 * REACH));
  int threads = omp_get_num_threads();
  Cutting rows = {.steps = y.count,
                  .shortest = 1,
                  .most = 16 * threads,
                  .start_cost = 3,
                  .waiting = threads > 1 ? 0.25 : 0};
  int tiles_j = best_pieces(rows, (long)tiles_i * tiles_k, threads);
#pragma omp for collapse(3) schedule(dynamic) nowait
  for (int j = 0; j < tiles_j; j++)
    for (int k = 0; k < tiles_k; k++)
      for (int i = 0; i < tiles_i; i++) {
        if (!t->work) continue;
        Span along_i = piece_of(x, tiles_i, i, LANES), along_j = piece_of(y, tiles_j, j, 1);
        t->i = along_i.first;
        t->width = along_i.count;
        t->j = along_j.first;
        t->height = along_j.count;
        plan_planes(t, closures, piece_of((Span){0, t->op.nz}, tiles_k, k, 1));
        march_tile(t, application);
      }
}

// What is left of a direction when `edge` points are held back for each pending halo; nothing if
// that is under `fewest`, when the cuts would cost more than waiting does.
static Span inner_span(int points, const bool pending[2], int edge, int fewest) {
  Span inner = {pending[0] * edge, points - (pending[0] + pending[1]) * edge};
  return inner.count == points || inner.count >= fewest ? inner : (Span){0, 0};
}

static void share_part(Tile *t, const Application *application, const OrientedClosure closures[2]) {
  const Part *part = &application->part;
  Span all_x = {0, t->op.nx}, all_y = {0, t->op.ny};
  int tile_width = piece_of(all_x, ceil_div(all_x.count, WIDTH), 0, LANES).count;
  Span x = inner_span(all_x.count, part->pending[0], tile_width, WIDTH / 2);
  Span y = inner_span(all_y.count, part->pending[1], REACH, WIDTH);
  int x_end = x.first + x.count, y_end = y.first + y.count;
  if (part->tiles == INNER_TILES) {
    share_columns(t, application, closures, x, y);
  } else if (part->tiles == ALL_TILES || x.count == 0 || y.count == 0) {
    share_columns(t, application, closures, all_x, all_y);
  } else {
    share_columns(t, application, closures, (Span){0, x.first}, all_y);
    share_columns(t, application, closures, (Span){x_end, all_x.count - x_end}, all_y);
    share_columns(t, application, closures, x, (Span){0, y.first});
    share_columns(t, application, closures, x, (Span){y_end, all_y.count - y_end});
  }
}

// Lanes past a row's end compute on what they find, and denormal rubbish would be slow.
static void clear_work_space(double *memory, const Operands *op) {
  size_t used = sizeof(double) * (min_int(op->nx, WIDTH) + 3 * MARGIN);
  int rows = min_int(op->nz + 2 * REACH, MOST_SOURCES);
  for (int line = 0; line < WORK_SPACE; line += PITCH)
    if (line < LINES || (line - LINES) % SLAB < rows * ROW) memset(memory + line, 0, used);
}

static const char *apply_fused(const Application *application, bool skips_zeros) {
  const Operands *op = application->op;
  OrientedClosure closures[2];
  for (int side = TOP; side <= BOTTOM; side++)
    orient_closure(&closures[side], &application->closures[side], side, op->nz, skips_zeros);
  bool complete = true;
#pragma omp parallel reduction(&& : complete)
  {
    // Lanes past a row compute on values that are not the caller's concern, so they must not trap.
    fenv_t callers;
    feholdexcept(&callers);
    Tile t = tile_over(op);
    size_t bytes = sizeof(double) * WORK_SPACE;
    double *memory = application->work_space ? application->work_space(bytes)
                                             : aligned_alloc(sizeof(double) * MARGIN, bytes);
    complete = memory;
    if (memory) {
      clear_work_space(memory, op);
      t.work = memory + MARGIN;
    }
    share_part(&t, application, closures);
    if (!application->work_space) free(memory);
    fesetenv(&callers);
  }
  return complete ? NULL : "there is no memory for the threads' work space";
}

static const char *fused(const Application *application) { return apply_fused(application, false); }
static const char *fused_sparse(const Application *application) {
  return apply_fused(application, true);
}
