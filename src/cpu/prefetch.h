// Which part of the arrays the fused kernel asks for ahead of its march.
//
// Each vector visited prefetches one that is a few further on, in its own row or else in the next.
// Short rows look several rows ahead, and take some of one plane together, since memory is slow to
// give single cache lines.
#pragma once

#include "cpu/tile.h"

enum { LEAD_IN_ROW = 24, SHORT_ROWS_LEAD = 128, TOGETHER = 96 }; // points

// Offsets in the streams. J and lu have their own, since not every plane needs them.
typedef struct {
  ptrdiff_t source, target;
} Later;

typedef struct {
  int y, plane, row, rows_together; // the next row to ask for
  int span, lead;                   // of a row's vectors, with one more at each end
  Later rows[2];                    // the two that a visit asks for the end and the start of
} Lookahead;

POINTWISE void advance(Lookahead *ahead, const Tile *t) {
  const Plane *plane = &t->planes[ahead->plane];
  Later *rows = ahead->rows;
  rows[0] = (Later){rows[1].source + ahead->span, rows[1].target + ahead->span};
  rows[1].source =
      offset_of(&t->op, t->i + ahead->lead - ahead->span, t->j + ahead->y + ahead->row, plane->k);
  if (plane->is_target) rows[1].target = rows[1].source;
  if (++ahead->row < ahead->rows_together) return;
  ahead->row = 0;
  if (++ahead->plane == t->sources) ahead->plane = 0, ahead->y += ahead->rows_together;
}

static Lookahead start_lookahead(const Tile *t, int y) {
  int length = t->width + 2 * REACH, span = (ceil_div(t->width, LANES) + 2) * LANES;
  Lookahead ahead = {.y = y,
                     .rows_together = max_int(1, TOGETHER / length),
                     .span = span,
                     .lead = min_int(LEAD_IN_ROW, span)};
  for (int n = (ahead.rows_together - 1) * t->sources + ceil_div(SHORT_ROWS_LEAD, length); n > 0;
       n--)
    advance(&ahead, t);
  return ahead;
}

// What the visit to x asks for; x runs from -LANES to the vector past the row.
POINTWISE Later later_than(const Lookahead *ahead, int x) {
  Later row = ahead->rows[x + LANES + ahead->lead >= ahead->span];
  Later later = {row.source + x, row.target + x};
  OPAQUE(later.source);
  OPAQUE(later.target);
  return later;
}

POINTWISE void prefetch_streams(const Tile *t, int first, int end, Later later) {
  UNROLL
  for (int stream = first; stream < end; stream++)
    __builtin_prefetch(t->streams[stream] + (stream < JACOBIAN ? later.source : later.target));
}
