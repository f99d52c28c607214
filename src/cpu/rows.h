// The fused kernel's march through one tile: along j, a slab at a time, and in a slab through the
// planes. All of a row's work is one loop, so that what waits for memory overlaps what computes.
#pragma once

#include "cpu/vector.h"
#include <omp.h>

// The vectors that hold the two points past each end of a row, where its own do not reach.
#define EACH_END(x, width)                                                                         \
  ROLLED                                                                                           \
  for (int x = -REACH; x < (width) + REACH;                                                        \
       x = x + LANES < 0 || x >= 0 ? x + LANES : ceil_div(width, LANES) * LANES)

POINTWISE void visit_row(const Tile *t, const Plane *plane, const Place *start, Role role) {
  const Place row = *start;
  const int width = t->width;
  bool gathers = role != BEYOND && role != RIM;
  prefetch_streams(t, U, JACOBIAN, row.later_source - REACH);
  prefetch_streams(t, U, JACOBIAN, row.later_source + width + 1);
  prefetch_streams(t, JACOBIAN, STREAMS, row.later_target + width - 1);
  if (gathers) EACH_END(x, width) {
      Place p = moved_along(row, x);
      Vec dq = along_j(t, p).slope, dr = along_k(plane, p, role == CLOSED).slope;
      publish_p(p, point_on(t, p), dq, dr);
    }
  enum { LAG = LANES > REACH ? LANES : REACH }; // until a point's right neighbours are published
  Place p = row;
  int x = 0;
  for (; x < width; x += LANES, p = moved_along(p, LANES)) {
    if (role != RIM) p.incoming = p.at;
    visit_vector(t, plane, p, role, width - x);
    if (gathers && x >= LAG) gather_p(p, -LAG);
  }
  for (int behind = min_int(x, LAG); gathers && behind > 0; behind -= LANES) gather_p(p, -behind);
  EACH_END(end, width) set(row.rows[0] + end, incoming_u(t, moved_along(row, end)));
}

#define DEFINE_VISIT(name, role)                                                                   \
  __attribute__((noinline)) static void name(const Tile *t, const Plane *plane,                    \
                                             const Place *row) {                                   \
    visit_row(t, plane, row, role);                                                                \
  }
DEFINE_VISIT(visit_interior, INTERIOR)
DEFINE_VISIT(visit_centred, CENTRED)
DEFINE_VISIT(visit_closed, CLOSED)
DEFINE_VISIT(visit_beyond, BEYOND)
DEFINE_VISIT(visit_rim, RIM)

__attribute__((noinline)) static void finish_row(const Tile *t, const Place *row,
                                                 const Feed *feed) {
  Place p = *row;
  for (int x = 0; x < t->width; x += LANES, p = moved_along(p, LANES)) finish_closure(p, feed);
}

// Only brings in row y + 2.
static void stage_row(const Tile *t, const Place *row) {
  for (int x = -REACH; x < t->width + REACH; x += LANES) {
    Place p = moved_along(*row, x);
    prefetch_streams(t, U, MU, p.later_source);
    set(p.rows[0], incoming_u(t, p));
  }
}

// The row to prefetch. Short rows are taken several of a plane together, since memory is slow to
// give single cache lines.
typedef struct {
  int y, source, row, together;
} Lookahead;

POINTWISE void advance(Lookahead *later, int sources) {
  if (++later->row < later->together) return;
  later->row = 0;
  if (++later->source == sources) later->source = 0, later->y += later->together;
}

static Lookahead start_lookahead(const Tile *t, int y) {
  enum { LEAD = 128, BURST = 96 }; // points
  int length = t->width + 2 * REACH;
  Lookahead later = {.y = y, .together = max_int(1, BURST / length)};
  for (int n = (later.together - 1) * t->sources + ceil_div(LEAD, length); n > 0; n--)
    advance(&later, t->sources);
  return later;
}

static void visit_slab(Tile *t, int y, Lookahead *later) {
  const Operands *op = &t->op;
  bool inside = y >= 0 && y < t->height;
  t->completes_row = y >= REACH;
  t->sy = splat(op->sy[t->j + max_int(y, -REACH)]);
  for (int d = 0; d < 5; d++) {
    double sy = op->sy[t->j + max_int(0, min_int(y + d - REACH, t->height - 1))];
    t->share_weights[d] = splat(d == REACH ? OWN_SHARE * sy : sy);
  }
  Place row = {.lines = t->work, .at = offset_of(op, t->i, t->j + y, t->planes[0].k)};
  for (int d = 0; d < SLABS; d++)
    row.rows[d] = t->work + LINES + (ptrdiff_t)((unsigned)(y + d - REACH) % SLABS) * SLAB;
  for (const Plane *plane = t->planes; plane < t->planes + t->sources; plane++) {
    const Plane *later_plane = &t->planes[later->source];
    row.incoming = y < t->height ? row.at : row.at - (ptrdiff_t)REACH * op->row;
    row.later_source = offset_of(op, t->i, t->j + later->y + later->row, later_plane->k);
    row.later_target = later_plane->is_target ? row.later_source : row.at;
    advance(later, t->sources);
    if (y < -REACH || (!inside && !plane->is_target))
      stage_row(t, &row);
    else if (!inside)
      visit_rim(t, plane, &row);
    else if (!plane->is_target)
      visit_beyond(t, plane, &row);
    else if (plane->slope)
      visit_closed(t, plane, &row);
    else if (plane->centred == ALL_CENTRED)
      visit_interior(t, plane, &row);
    else
      visit_centred(t, plane, &row);
    for (const Feed *feed = plane->feeds; inside && feed->end; feed++)
      if (feed->is_last) finish_row(t, &row, feed);
    row.at += op->plane;
    for (int d = 0; d < SLABS; d++) row.rows[d] += ROW;
  }
}

static void march_tile(Tile *t, const Application *application) {
  for (int x = -REACH; x < t->width + REACH; x++) t->work[SX + x] = t->op.sx[t->i + x];
  int first = -2 * REACH; // two slabs to bring in the halo, and then its own two
  Lookahead later = start_lookahead(t, first);
  for (int y = first; y < t->height + REACH; y++) {
    visit_slab(t, y, &later);
    if (application->poll && omp_get_thread_num() == 0)
      application->poll(application->poll_argument);
  }
}
