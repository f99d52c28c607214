// The fused kernel's vertical terms on closure planes, for one vector of columns.
#pragma once

#include "kernels/cpu/tile.h"

// `block` is a constant, outside which the source's table is zero.
POINTWISE void scatter_block(Cursor p, const ClosureSource *source, TableBlock block, RankOne c,
                             Vec flux) {
  Vec column[CLOSURE_REACH];
  real along[CLOSURE_PLANES];
  load_column(column, based_at(p.rows[REACH] + source->column), ROW, PITCH);
  project_column(along, source->table, block, c, column);
  double *sums = based_at(p.rows[REACH] + source->sums);
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++, sums += ROW)
    if (holds(block.k, k))
      write_lines(sums,
                  add_closure_share(c, along[k], source->flux_weights[k], flux, read_lines(sums)));
}

// clang-format off
#define SOURCE_CASES(m)                                                                            \
  case (m): scatter_block(p, source, sparse_block(m), c, flux); return true;                       \
  case 2 * CLOSURE_REACH - 1 - (m):                                                                \
    scatter_block(p, source, mirrored_block(CLOSURE_REACH - 1 - (m)), c, flux); return true;
// clang-format on

// Each block has code of its own. The last two sources are seldom on closure planes, nor the others
// off them, and where they are this gives false.
POINTWISE bool scatter_sparse(Cursor p, const ClosureSource *source, bool on_closure_plane,
                              RankOne c, Vec flux) {
  if (on_closure_plane) {
    switch (source->block) {
      SOURCE_CASES(0)
      SOURCE_CASES(1)
      SOURCE_CASES(2) SOURCE_CASES(3) SOURCE_CASES(4) SOURCE_CASES(5) default : break;
    }
  } else {
    switch (source->block) { SOURCE_CASES(6) SOURCE_CASES(7) default : break; }
  }
  return false;
}

POINTWISE void scatter_to_closure(const Tile *t, Cursor p, const ClosureSource *source,
                                  bool on_closure_plane, RankOne c, Vec flux) {
  store(p.lines + source->diagonal, c.diagonal);
  if (source->block == NO_BLOCK || !scatter_sparse(p, source, on_closure_plane, c, flux))
    scatter_block(p, source, dense_block(), c, flux);
  if (!source->ghost) return;
  const double *ghost = t->op.u + p.at + source->ghost;
  UNROLL
  for (int n = 0; n < 3; n++) __builtin_prefetch(ghost + t->op.row + n * t->op.component);
  write_lines(p.lines + source->lines,
              rank_one_mad(c, load_vec(ghost, t->op.component), vec_zero()));
}

typedef enum { DENSE_TABLES, SPARSE_TABLES, MIRRORED_TABLES } TableForm;

POINTWISE TableBlock block_in(TableForm form, int m) {
  return form == DENSE_TABLES    ? dense_block()
         : form == SPARSE_TABLES ? sparse_block(m)
                                 : mirrored_block(m);
}

// Plane k's terms that wait for the closure's last source.
POINTWISE void finish_plane(Cursor p, const ClosureSource *source, TableForm form, int k) {
  const Closure *tables = &source->oriented->tables;
  const double *lines = p.lines + source->lines, *u = p.rows[REACH] + source->column;
  double *sums = p.rows[REACH] + source->sums + (ptrdiff_t)k * ROW;
  real weights[CLOSURE_REACH];
  unsigned weighed = 0;
  Vec column[CLOSURE_REACH];
  end_of_part();
  UNROLL
  for (int m = 0; m < CLOSURE_REACH; m++)
    if (form == DENSE_TABLES || holds(block_in(form, m).k, k))
      weighed = weigh_diagonal(weights, weighed, tables->second[m][k], block_in(form, m).q,
                               load(lines + (DIAGONALS + m * PITCH)));
  load_column(column, u, ROW, PITCH);
  Vec sum = vec_mad(splat(tables->ghost[k]), read_lines(lines), read_lines(sums));
  write_lines(sums, add_weighted(weights, weighed, column, sum));
}

POINTWISE void finish_closure(Cursor p, const ClosureSource *source, TableForm form) {
  if (form == DENSE_TABLES) {
    ROLLED
    for (int k = 0; k < CLOSURE_PLANES; k++) finish_plane(p, source, form, k);
  } else {
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) finish_plane(p, source, form, k);
  }
}
