// Works out once what the fused kernel's loops would otherwise work out for every vector.
#pragma once

#include "kernels/cpu/tile.h"

static void orient_closure(OrientedClosure *oriented, const Closure *closure, int side, int nz,
                           bool is_sparse) {
  *oriented = (OrientedClosure){.tables = *closure, .side = side, .is_sparse = is_sparse};
  if (side == BOTTOM) {
    oriented->first_source = nz - CLOSURE_REACH;
    oriented->first_target = nz - CLOSURE_PLANES;
    enum { K = CLOSURE_PLANES - 1, Q = CLOSURE_REACH - 1 };
    for (int k = 0; k <= K; k++) {
      oriented->tables.ghost[k] = closure->ghost[K - k];
      for (int q = 0; q <= Q; q++) {
        oriented->tables.first[k][q] = -closure->first[K - k][Q - q];
        for (int m = 0; m <= Q; m++)
          oriented->tables.second[m][k][q] = closure->second[Q - m][K - k][Q - q];
      }
    }
  }
  scale_closure(&oriented->tables);
}

static void add_step_stream(Tile *t, int stream, int components, const double *field) {
  if (!field) return;
  for (int c = 0; c < components; c++)
    t->streams[stream + c] = (double *)field + c * t->op.component - (ptrdiff_t)REACH * t->op.row;
  if (field != t->op.lu && !(stream == STEP_X && t->steps_from_u)) t->unfetched |= 1U << stream;
}

static Tile tile_over(const Operands *op) {
  Tile t = {.op = *op, .epilogue = epilogue_of(op, op->geometry, 1 / SUM_UNIT)};
  ptrdiff_t rows = (ptrdiff_t)REACH * op->row;
  for (int c = 0; c < 3; c++) {
    t.streams[U + c] = (double *)op->u + c * op->component + rows;
    t.streams[LU + c] = op->lu + c * op->component - rows;
  }
  t.steps_from_u = op->step.x == op->u;
  add_step_stream(&t, STEP_X, 3, op->step.x);
  add_step_stream(&t, STEP_Y, 3, op->step.y);
  add_step_stream(&t, DENSITY, 1, op->step.density);
  t.streams[MU] = (double *)op->mu;
  t.streams[LAMBDA] = (double *)op->lambda;
  if (op->geometry == CARTESIAN) {
    return t;
  }
  for (int c = 0; c < 4; c++) t.streams[METRIC + c] = (double *)op->metric + c * op->component;
  t.streams[JACOBIAN] = (double *)op->jacobian - rows;
  return t;
}

static ClosureSource plan_closure_source(const OrientedClosure *oriented, int k, ptrdiff_t plane) {
  ptrdiff_t m = k - oriented->first_source, lines = CLOSURE_LINES + oriented->side * PER_CLOSURE;
  ClosureSource source = {.oriented = oriented,
                          .table = oriented->tables.second[m],
                          .column = -m * ROW,
                          .sums = (ptrdiff_t)(oriented->first_target - k) * ROW + ROW_SUMS,
                          .lines = lines,
                          .diagonal = lines + DIAGONALS + m * PITCH,
                          .is_last = m == CLOSURE_REACH - 1,
                          .block = oriented->is_sparse ? oriented->side * CLOSURE_REACH + (int)m
                                                       : NO_BLOCK};
  for (int n = 0; n < CLOSURE_PLANES; n++)
    source.flux_weights[n] = flux_weight(&oriented->tables, n, (int)m);
  if (oriented->side == TOP && m == 0) source.ghost = -plane;
  if (oriented->side == BOTTOM && source.is_last) source.ghost = plane;
  return source;
}

static void plan_slope(Plane *plane, const ClosureSource *source) {
  const OrientedClosure *oriented = source->oriented;
  int row = plane->k - oriented->first_target, start = 0;
  if (oriented->is_sparse) {
    Span entries = oriented->side == TOP
                       ? sparse_slope(row)
                       : mirrored_span(sparse_slope(CLOSURE_PLANES - 1 - row), CLOSURE_REACH);
    start = min_int(entries.first, CLOSURE_REACH - WIDEST_SPARSE_SLOPE);
  }
  plane->slope = oriented->tables.first[row] + start;
  plane->column = source->column + (ptrdiff_t)start * ROW;
  plane->has_narrow_slope = oriented->is_sparse;
}

static void plan_planes(Tile *t, const OrientedClosure closures[2], Span targets) {
  int after = targets.first + targets.count;
  bool closed[2] = {t->op.closed[TOP] && targets.first == 0,
                    t->op.closed[BOTTOM] && after == t->op.nz};
  Span centred = {targets.first + closed[TOP] * CLOSURE_PLANES,
                  targets.count - (closed[TOP] + closed[BOTTOM]) * CLOSURE_PLANES};
  t->sources = 0;
  for (int k = targets.first - !closed[TOP] * REACH; k < after + !closed[BOTTOM] * REACH; k++) {
    Plane *plane = &t->planes[t->sources++];
    *plane = (Plane){.k = k, .is_target = holds(targets, k)};
    if (t->op.geometry == CARTESIAN) {
      plane->sz = t->op.sz[k];
      plane->over_sz = 1 / plane->sz;
    }
    for (int d = 0; d < 5; d++) plane->centred |= holds(centred, k + d - REACH) << d;
    ClosureSource *source = plane->as_source;
    for (const OrientedClosure *oriented = closures; oriented < closures + 2; oriented++) {
      if (!closed[oriented->side] || !holds((Span){oriented->first_source, CLOSURE_REACH}, k))
        continue;
      *source = plan_closure_source(oriented, k, t->op.plane);
      if (holds((Span){oriented->first_target, CLOSURE_PLANES}, k)) plan_slope(plane, source);
      source++;
    }
  }
}
