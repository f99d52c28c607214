// What a thread of the fused kernel holds of its tile, and how it brings arrays there.
#pragma once

#include "stencil/march.h"

enum {
  WIDTH = 256,
  HEIGHT = LANES == 8 ? 8 : 12, // chips with AVX-512 have an L2 that can hold a low tile
  VECTORS = WIDTH / LANES,
  MARGIN = 8,             // between rows: holds their halos and keeps their vectors aligned
  PITCH = WIDTH + MARGIN, // constant strides make every address an immediate offset
  ROW = 3 * PITCH,
  PLANE = (HEIGHT + 2 * REACH) * ROW + MARGIN,
  RING = CLOSURE_REACH + REACH + 1, // the closure's last source reads two planes more; one arrives
  ROWS_AHEAD = 1,                   // how early a row is prefetched
};

typedef struct {
  Vec flux;
  Stiffness stiffness;
} Horizontal;

enum { P_PITCH = PITCH + MARGIN };

typedef struct __attribute__((aligned(64))) {
  double u[RING * PLANE + MARGIN];
  double sx[PITCH + MARGIN];
  double along_p[REACH + 1][5 * P_PITCH]; // Fp and Cp of the last three rows
  Horizontal along_q[5][VECTORS];         // Fq and Cq of the last five
  // Target n is in sums[n % 5]. The spare room spreads them over the cache's sets.
  Vec sums[5][HEIGHT + 1][VECTORS + 1];
  Vec closure_sums[HEIGHT][VECTORS][CLOSURE_PLANES];
} Scratch;

typedef struct {
  Operands op;
  const Closure *closure;
  Scratch *scratch;
  Segment segment;
  int i, j, width, height;
} Tile;

// Row y of source n; x and y count from the tile's corner.
POINTWISE ptrdiff_t global_offset(const Tile *t, int n, int y) {
  return offset_of(&t->op, t->i, t->j + y, t->segment.origin + n * t->segment.direction);
}

POINTWISE double *staged_row(const Tile *t, int n, int y) {
  return t->scratch->u + (ptrdiff_t)((unsigned)n % RING * PLANE + (y + REACH) * ROW + MARGIN);
}

POINTWISE bool on_closure(const Tile *t, int n) { return t->segment.closed && n < CLOSURE_PLANES; }

// The row that a march comes to ROWS_AHEAD after row y of source n, if it takes `rim` rows more
// on each side of the tile.
POINTWISE ptrdiff_t row_ahead(const Tile *t, int n, int y, int rim) {
  y += ROWS_AHEAD;
  return y < t->height + rim ? global_offset(t, n, y)
                             : global_offset(t, n + 1, y - t->height - 2 * rim);
}

POINTWISE void prefetch(const double *first, ptrdiff_t component, int components) {
  UNROLL
  for (int c = 0; c < components; c++) __builtin_prefetch(first + c * component, 0, 2);
}

POINTWISE void prefetch_medium(const Operands *op, ptrdiff_t at) {
  prefetch(op->mu + at, 0, 1);
  prefetch(op->lambda + at, 0, 1);
  prefetch(op->metric + at, op->component, 4);
}

POINTWISE void prefetch_target(const Operands *op, ptrdiff_t at) {
  prefetch(op->jacobian + at, 0, 1);
  prefetch(op->lu + at, op->component, 3);
}

static void stage_row(const Tile *t, int n, int y) {
  ptrdiff_t component = t->op.component, width = t->width;
  const double *from = t->op.u + global_offset(t, n, y);
  double *to = staged_row(t, n, y);
  for (ptrdiff_t x = 0; x < width; x += LANES)
    store_vec(to + x, PITCH, load_vec(from + x, component));
  prefetch(from + t->op.row - REACH, component, 3);
  prefetch(from + t->op.row + width + 1, component, 3);
  for (int c = 0; c < 3; c++, from += component, to += PITCH) {
    UNROLL
    for (int x = 0; x < REACH; x++)
      to[x - REACH] = from[x - REACH], to[width + x] = from[width + x];
  }
}
