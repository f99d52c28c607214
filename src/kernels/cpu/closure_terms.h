// The fused kernel's vertical terms on closure planes, for one vector of columns.
#pragma once

#include "kernels/cpu/tile.h"

POINTWISE void scatter_to_closure(const Tile *t, Place p, const Feed *feed, RankOne c, Vec flux) {
  Vec column[CLOSURE_REACH];
  real along[CLOSURE_PLANES];
  store(p.lines + feed->diagonal, c.diagonal);
  load_column(column, based_at(p.rows[REACH] + feed->column), ROW, PITCH);
  project_column(along, feed->table, c.a, column);
  double *sums = based_at(p.rows[REACH] + feed->sums);
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++, sums += ROW)
    set(sums, add_closure_share(c, along[k], feed->flux_weights[k], flux, get(sums)));
  if (!feed->ghost) return;
  const double *ghost = t->op.u + p.at + feed->ghost;
  UNROLL
  for (int n = 0; n < 3; n++) __builtin_prefetch(ghost + t->op.row + n * t->op.component);
  set(p.lines + feed->lines, rank_one_mad(c, load_vec(ghost, t->op.component), vec_zero()));
}

// The closure's terms that wait for its last source.
POINTWISE void finish_closure(Place p, const Feed *feed) {
  const Closure *tables = &feed->end->tables;
  const double *lines = based_at(p.lines + feed->lines),
               *u = based_at(p.rows[REACH] + feed->column);
  double *sums = p.rows[REACH] + feed->sums;
  ROLLED
  for (int k = 0; k < CLOSURE_PLANES; k++, sums += ROW) {
    real weights[CLOSURE_REACH];
    Vec column[CLOSURE_REACH];
    end_of_part();
    UNROLL
    for (int m = 0; m < CLOSURE_REACH; m++)
      weigh_diagonal(weights, tables->second[m][k], m, load(lines + (DIAGONALS + m * PITCH)));
    load_column(column, u, ROW, PITCH);
    set(sums,
        add_weighted(weights, column, vec_mad(splat(tables->ghost[k]), get(lines), get(sums))));
  }
}
