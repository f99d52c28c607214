// The fused kernel's vertical terms on closure planes, for one vector of columns.
#pragma once

#include "kernels/cpu/tile.h"

POINTWISE void scatter_to_closure(const Tile *t, Cursor p, const ClosureSource *source, RankOne c,
                                  Vec flux) {
  Vec column[CLOSURE_REACH];
  real along[CLOSURE_PLANES];
  store(p.lines + source->diagonal, c.diagonal);
  load_column(column, based_at(p.rows[REACH] + source->column), ROW, PITCH);
  project_column(along, source->table, c.a, column);
  double *sums = based_at(p.rows[REACH] + source->sums);
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++, sums += ROW)
    write_lines(sums,
                add_closure_share(c, along[k], source->flux_weights[k], flux, read_lines(sums)));
  if (!source->ghost) return;
  const double *ghost = t->op.u + p.at + source->ghost;
  UNROLL
  for (int n = 0; n < 3; n++) __builtin_prefetch(ghost + t->op.row + n * t->op.component);
  write_lines(p.lines + source->lines,
              rank_one_mad(c, load_vec(ghost, t->op.component), vec_zero()));
}

// The closure's terms that wait for its last source.
POINTWISE void finish_closure(Cursor p, const ClosureSource *source) {
  const Closure *tables = &source->oriented->tables;
  const double *lines = based_at(p.lines + source->lines),
               *u = based_at(p.rows[REACH] + source->column);
  double *sums = p.rows[REACH] + source->sums;
  ROLLED
  for (int k = 0; k < CLOSURE_PLANES; k++, sums += ROW) {
    real weights[CLOSURE_REACH];
    Vec column[CLOSURE_REACH];
    end_of_part();
    UNROLL
    for (int m = 0; m < CLOSURE_REACH; m++)
      weigh_diagonal(weights, tables->second[m][k], m, load(lines + (DIAGONALS + m * PITCH)));
    load_column(column, u, ROW, PITCH);
    write_lines(
        sums, add_weighted(weights, column,
                           vec_mad(splat(tables->ghost[k]), read_lines(lines), read_lines(sums))));
  }
}
