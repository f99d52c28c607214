// The fused kernel's march through one tile: along j, a slab at a time, and in a slab through the
// planes. All of a row's work is one loop, so that what waits for memory overlaps what computes.
#pragma once

#include "kernels/cpu/vector.h"
#include <omp.h>

// Fp and Cp in the halo, from x to `end`.
POINTWISE void publish_halo(const Tile *t, const Plane *plane, Cursor row, RowKind row_kind, int x,
                            int end) {
  for (; x < end; x += LANES) {
    Cursor p = moved_along(row, x);
    Vec dq = along_j(t, p).slope, dr = along_k(plane, p, row_kind == CLOSED).slope;
    publish_p(p, point_on(t, p), dq, dr);
  }
}

// Brings in row y + 2, from x to `end`.
POINTWISE void stage(const Tile *t, Cursor row, int x, int end) {
  for (; x < end; x += LANES) write_lines(row.rows[0] + x, incoming_u(t, moved_along(row, x)));
}

POINTWISE Cursor on_grid(Cursor p, Geometry geometry) {
  p.geometry = geometry;
  return p;
}

POINTWISE void visit_row(const Tile *t, const Plane *plane, const Cursor *row,
                         const Lookahead *ahead, RowKind row_kind, Geometry geometry) {
  enum { LAG = LANES > REACH ? LANES : REACH }; // until a point's right neighbours are published
  const int width = t->width;
  bool gathers = row_kind != BEYOND && row_kind != RIM;
  prefetch_streams(t, geometry, U, COMPONENTS, prefetch_for(ahead, -LANES));
  prefetch_step_inputs(t, prefetch_for(ahead, -LANES));
  Cursor p = on_grid(*row, geometry);
  if (gathers) publish_halo(t, plane, p, row_kind, -REACH, 0);
  int x = 0;
  for (; x < width; x += LANES, p = moved_along(p, LANES)) {
    if (row_kind != RIM) p.incoming = p.at;
    visit_vector(t, plane, p, prefetch_for(ahead, x), row_kind, width - x);
    if (gathers && x >= LAG) gather_p(p, -LAG);
  }
  end_of_part();
  prefetch_streams(t, geometry, U, COMPONENTS, prefetch_for(ahead, x));
  prefetch_step_inputs(t, prefetch_for(ahead, x));
  if (gathers) publish_halo(t, plane, on_grid(*row, geometry), row_kind, x, width + REACH);
  stage(t, *row, -REACH, 0);
  stage(t, *row, x, width + REACH);
  for (int behind = min_int(x, LAG); gathers && behind > 0; behind -= LANES) gather_p(p, -behind);
}

typedef void Visit(const Tile *t, const Plane *plane, const Cursor *row, const Lookahead *ahead);

#define ALL_ROLES(X, geometry)                                                                     \
  X(INTERIOR, geometry)                                                                            \
  X(CENTRED, geometry) X(CLOSED, geometry) X(BEYOND, geometry) X(RIM, geometry)
#define DEFINE_VISIT(row_kind, geometry)                                                           \
  static void visit_##row_kind##_##geometry(const Tile *t, const Plane *plane, const Cursor *row,  \
                                            const Lookahead *ahead) {                              \
    visit_row(t, plane, row, ahead, row_kind, geometry);                                           \
  }
#define NAME_VISIT(row_kind, geometry) [row_kind] = visit_##row_kind##_##geometry,

ALL_ROLES(DEFINE_VISIT, CURVILINEAR)
ALL_ROLES(DEFINE_VISIT, CARTESIAN)

static Visit *const visits[][RIM + 1] = {[CURVILINEAR] = {ALL_ROLES(NAME_VISIT, CURVILINEAR)},
                                         [CARTESIAN] = {ALL_ROLES(NAME_VISIT, CARTESIAN)}};

static RowKind kind_of_row(const Plane *plane, bool inside) {
  if (!inside) return RIM;
  if (!plane->is_target) return BEYOND;
  if (plane->slope) return CLOSED;
  return plane->centred == ALL_CENTRED ? INTERIOR : CENTRED;
}

POINTWISE void finish_vectors(const Tile *t, Cursor p, const ClosureSource *source,
                              TableForm form) {
  for (int x = 0; x < t->width; x += LANES, p = moved_along(p, LANES))
    finish_closure(p, source, form);
}

__attribute__((noinline)) static void finish_row(const Tile *t, const Cursor *row,
                                                 const ClosureSource *source) {
  if (!source->oriented->is_sparse)
    finish_vectors(t, *row, source, DENSE_TABLES);
  else if (source->oriented->side == TOP)
    finish_vectors(t, *row, source, SPARSE_TABLES);
  else
    finish_vectors(t, *row, source, MIRRORED_TABLES);
}

static void stage_row(const Tile *t, const Cursor *row, const Lookahead *ahead) {
  for (int x = -LANES; x < ahead->span - LANES; x += LANES)
    prefetch_streams(t, CURVILINEAR, U, MU, prefetch_for(ahead, x));
  stage(t, *row, -REACH, t->width + REACH);
}

static void visit_slab(Tile *t, int y, Lookahead *ahead) {
  const Operands *op = &t->op;
  bool inside = y >= 0 && y < t->height;
  t->completes_row = y >= REACH;
  t->sy = splat(op->sy[t->j + max_int(y, -REACH)]);
  for (int d = 0; d < 5; d++) {
    double sy = op->sy[t->j + max_int(0, min_int(y + d - REACH, t->height - 1))];
    t->share_weights[d] = splat(sy * (d == REACH ? OWN_SHARE : d % 2 ? 1 : FAR_SHARE));
  }
  Cursor row = {.lines = t->work, .at = offset_of(op, t->i, t->j + y, t->planes[0].k)};
  for (int d = 0; d < SLABS; d++)
    row.rows[d] = t->work + LINES + (ptrdiff_t)((unsigned)(y + d - REACH) % SLABS) * SLAB;
  for (const Plane *plane = t->planes; plane < t->planes + t->sources; plane++) {
    row.incoming = y < t->height ? row.at : row.at - (ptrdiff_t)REACH * op->row;
    advance(ahead, t);
    t->sz = splat(plane->sz);
    t->over_sz = splat(plane->over_sz);
    if (y < -REACH || (!inside && !plane->is_target))
      stage_row(t, &row, ahead);
    else
      visits[op->geometry][kind_of_row(plane, inside)](t, plane, &row, ahead);
    for (const ClosureSource *source = plane->as_source; inside && source->oriented; source++)
      if (source->is_last) finish_row(t, &row, source);
    row.at += op->plane;
    for (int d = 0; d < SLABS; d++) row.rows[d] += ROW;
  }
}

static void march_tile(Tile *t, const Application *application) {
  for (int x = -REACH; x < t->width + REACH; x++) t->work[STRETCH_X + x] = t->op.sx[t->i + x];
  int first = -2 * REACH; // two slabs to bring in the halo, and then its own two
  Lookahead ahead = start_lookahead(t, first);
  for (int y = first; y < t->height + REACH; y++) {
    visit_slab(t, y, &ahead);
    if (application->poll && omp_get_thread_num() == 0)
      application->poll(application->poll_argument);
  }
}
