// Which part of the arrays the fused kernel asks for ahead of its march.
//
// Each vector visited prefetches one that is a few further on, in its own row or else in the next.
// Short rows look whole rows ahead, and take several of one plane together, since memory is slow to
// give single cache lines.
#pragma once

#include "kernels/cpu/tile.h"

// In points.
enum { LEAD = 24, SHORT_ROW = 128, SHORT_ROWS_LEAD = 128, SHORT_ROWS_TOGETHER = 96 };

typedef struct {
  ptrdiff_t source, target; // in the streams; J and lu have their own, as some planes lack them
  bool is_distant;          // too far ahead to wait in the first cache
} Prefetch;

typedef struct {
  int y, plane, row, rows_together; // the next row to ask for
  int span;                         // of a row's vectors, with one more at each end
  int lead;                         // how much of the next row a visit asks for
  Prefetch rows[2];                 // the rest of one row, and the start of the next
} Lookahead;

POINTWISE void advance(Lookahead *ahead, const Tile *t) {
  const Plane *plane = &t->planes[ahead->plane];
  Prefetch *rows = ahead->rows;
  rows[0].source = rows[1].source + ahead->span;
  rows[0].target = rows[1].target + ahead->span;
  rows[1].source =
      offset_of(&t->op, t->i + ahead->lead - ahead->span, t->j + ahead->y + ahead->row, plane->k);
  if (plane->is_target) rows[1].target = rows[1].source;
  if (++ahead->row < ahead->rows_together) return;
  ahead->row = 0;
  if (++ahead->plane == t->sources) {
    ahead->plane = 0;
    ahead->y += ahead->rows_together;
  }
}

static Lookahead start_lookahead(const Tile *t, int y) {
  int length = t->width + 2 * REACH, span = (ceil_div(t->width, LANES) + 2) * LANES;
  bool is_short = length < SHORT_ROW;
  Lookahead ahead = {.y = y,
                     .rows_together = max_int(1, SHORT_ROWS_TOGETHER / length),
                     .span = span,
                     .lead = is_short ? span : LEAD,
                     .rows[1].is_distant = is_short};
  int rows =
      is_short ? (ahead.rows_together - 1) * t->sources + ceil_div(SHORT_ROWS_LEAD, length) : 1;
  for (; rows > 0; rows--) advance(&ahead, t);
  return ahead;
}

// What the visit to x asks for; x runs from -LANES to the vector past the row.
POINTWISE Prefetch prefetch_for(const Lookahead *ahead, int x) {
  Prefetch prefetch = ahead->rows[x + LANES + ahead->lead >= ahead->span];
  prefetch.source += x;
  prefetch.target += x;
  OPAQUE(prefetch.source);
  OPAQUE(prefetch.target);
  return prefetch;
}

POINTWISE void prefetch_each(const Tile *t, Geometry geometry, int first, int end,
                             Prefetch prefetch, bool is_distant) {
  UNROLL
  for (int stream = first; stream < end; stream++) {
    if (geometry == CARTESIAN && stream >= METRIC && stream < LU) continue;
    const double *value =
        t->streams[stream] + (stream < JACOBIAN ? prefetch.source : prefetch.target);
    if (is_distant)
      __builtin_prefetch(value, 0, 2);
    else
      __builtin_prefetch(value, 0, 3);
  }
}

// One branch for all the streams.
POINTWISE void prefetch_streams(const Tile *t, Geometry geometry, int first, int end,
                                Prefetch prefetch) {
  if (prefetch.is_distant)
    prefetch_each(t, geometry, first, end, prefetch, true);
  else
    prefetch_each(t, geometry, first, end, prefetch, false);
}

POINTWISE void prefetch_step_inputs(const Tile *t, Prefetch prefetch) {
  if (!t->unfetched) return;
  if (t->unfetched >> STEP_X & 1) prefetch_streams(t, CURVILINEAR, STEP_X, DENSITY, prefetch);
  if (t->unfetched >> DENSITY & 1) prefetch_streams(t, CURVILINEAR, DENSITY, STEP_Y, prefetch);
  if (t->unfetched >> STEP_Y & 1) prefetch_streams(t, CURVILINEAR, STEP_Y, STREAMS, prefetch);
}
