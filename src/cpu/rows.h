// The fused kernel's passes over one row of a tile, with SIMD along i. Each is small enough for
// sixteen registers, and hands its results to the next through the first-level cache.
//
// Passes work on a copy of the tile's description, which their stores cannot be thought to change.
#pragma once

#include "cpu/tile.h"

#define PASS static __attribute__((noinline)) void
#define EACH_VECTOR for (ptrdiff_t v = 0, x = 0; x < t.width; v++, x += LANES)

enum { P_PITCH = PITCH + MARGIN };

// Row y of source n.
typedef struct {
  int n, y;
  ptrdiff_t at;                  // of x = 0 in the global arrays
  const double *u[5], *boundary; // x = 0 on the staged planes at offsets -2..2, and on source 0
} Row;

// Keeps the compiler from loading early what it would only have to spill.
POINTWISE void end_of_part(void) { __asm__ volatile("" ::: "memory"); }

POINTWISE Point point_on(const Tile *t, const Row *row, ptrdiff_t x) {
  return make_point(load_medium(&t->op, row->at + x), load(t->scratch->sx + MARGIN + x),
                    splat(t->op.sy[t->j + row->y]), t->segment.direction);
}

POINTWISE Vec difference_on(const Row *row, ptrdiff_t x, int step) {
  Vec u[5];
  load_line(u, row->u[REACH] + x, step, PITCH);
  return first_difference(u);
}

POINTWISE void load_down(Vec u[5], const Row *row, ptrdiff_t x) {
  UNROLL
  for (int d = 0; d < 5; d++) u[d] = load_vec(row->u[d] + x, PITCH);
}

POINTWISE Vec dr_on(const Tile *t, const Row *row, ptrdiff_t x) {
  Vec u[CLOSURE_REACH];
  if (!on_closure(t, row->n)) {
    load_down(u, row, x);
    return first_difference(u);
  }
  load_column(u, row->boundary + x, PLANE, PITCH);
  return table_row(t->closure->first[row->n], u);
}

POINTWISE void publish_p(Scratch *s, ptrdiff_t x, Point p, Vec dq, Vec dr) {
  double *to = s->along_p + MARGIN + x;
  Stiffness c = horizontal_stiffness(p);
  store(to + (ptrdiff_t)3 * P_PITCH, c.along), store(to + (ptrdiff_t)4 * P_PITCH, c.across);
  store_vec(to, P_PITCH, horizontal_flux(p, dq, dr));
}

POINTWISE Horizontal *q_row(const Tile *t, int y) {
  return t->scratch->along_q[(unsigned)(y + REACH) % 5];
}

POINTWISE void publish_q(Horizontal *to, Point p, Vec dp, Vec dr) {
  to->stiffness = horizontal_stiffness(swap_directions(p));
  to->flux = horizontal_flux(swap_directions(p), swap_xy(dp), swap_xy(dr));
}

// Fq and Cq on a row outside the tile.
PASS rim_row(const Tile *tile, const Row *source) {
  const Tile t = *tile;
  const Row row = *source;
  Horizontal *along_q = q_row(&t, row.y);
  ptrdiff_t ahead = row_ahead(&t, row.n, row.y, REACH);
  EACH_VECTOR {
    prefetch_medium(&t.op, ahead + x);
    Vec dp = difference_on(&row, x, 1), dr = dr_on(&t, &row, x);
    publish_q(along_q + v, point_on(&t, &row, x), dp, dr);
  }
}

// Fp and Cp at the two points past each end of a row.
PASS rim_columns(const Tile *t, const Row *row) {
  int past = ceil_div(t->width, LANES) * LANES;
  ptrdiff_t ahead = row_ahead(t, row->n, row->y, REACH);
  prefetch_medium(&t->op, ahead - REACH);
  prefetch_medium(&t->op, ahead + t->width + 1);
  for (int x = -REACH; x < t->width + REACH; x = x + LANES < 0 || x >= 0 ? x + LANES : past)
    publish_p(t->scratch, x, point_on(t, row, x), difference_on(row, x, ROW), dr_on(t, row, x));
}

PASS differentiate_row(const Tile *tile, const Row *source, bool target) {
  const Tile t = *tile;
  const Row row = *source;
  ptrdiff_t ahead = row_ahead(&t, row.n, row.y, target ? REACH : 0);
  EACH_VECTOR {
    Gradient *g = &t.scratch->gradient[v];
    prefetch_medium(&t.op, ahead + x);
    g->dp = difference_on(&row, x, 1);
    g->dq = difference_on(&row, x, ROW);
    if (target) g->dr = dr_on(&t, &row, x);
  }
}

PASS vertical_flux_row(const Tile *tile, const Row *source) {
  const Tile t = *tile;
  const Row row = *source;
  EACH_VECTOR {
    Point p = point_on(&t, &row, x);
    t.scratch->vertical[v].stiffness = vertical_stiffness(p, 1.0);
    t.scratch->vertical[v].flux =
        vertical_flux(p, t.scratch->gradient[v].dp, t.scratch->gradient[v].dq);
  }
}

PASS horizontal_flux_row(const Tile *tile, const Row *source) {
  const Tile t = *tile;
  const Row row = *source;
  Horizontal *along_q = q_row(&t, row.y);
  EACH_VECTOR {
    const Gradient *g = &t.scratch->gradient[v];
    Point p = point_on(&t, &row, x);
    publish_p(t.scratch, x, p, g->dq, g->dr);
    publish_q(along_q + v, p, g->dp, g->dr);
  }
}

PASS start_closure_row(const Tile *tile, int y) {
  const Tile t = *tile;
  const double *ghost = t.op.u + global_offset(&t, -1, y);
  EACH_VECTOR {
    prefetch(ghost + t.op.row + x, t.op.component, 3);
    start_closure(t.scratch->closure_sums[y][v], t.closure, t.scratch->vertical[v].stiffness,
                  load_vec(ghost + x, t.op.component));
  }
}

// table_row() for several rows at once, so that each value of u is loaded once for all of them.
enum { TOGETHER = LANES == 8 ? 6 : 3 }; // as many as there are registers for
POINTWISE void weigh_column(Vec s[TOGETHER], const double weights[][CLOSURE_REACH],
                            const double *u) {
  UNROLL
  for (ptrdiff_t q = 0; q < CLOSURE_REACH; q++) {
    Vec plane = load_vec(u + q * PLANE, PITCH);
    UNROLL
    for (int k = 0; k < TOGETHER; k++) {
      real weight = splat(weights[k][q]);
      s[k] = q ? vec_mad(weight, plane, s[k]) : vec_scale(weight, plane);
    }
  }
}

PASS closure_scatter_row(const Tile *tile, const Row *source) {
  const Tile t = *tile;
  const Row row = *source;
  ptrdiff_t ahead = global_offset(&t, max_int(row.n - REACH, 0), row.y);
  EACH_VECTOR {
    const Vertical *from = &t.scratch->vertical[v];
    Vec *sums = t.scratch->closure_sums[row.y][v];
    prefetch_target(&t.op, ahead + x);
    UNROLL
    for (int first = 0; first < CLOSURE_PLANES; first += TOGETHER) {
      Vec s[TOGETHER];
      end_of_part();
      weigh_column(s, t.closure->second[row.n] + first, row.boundary + x);
      UNROLL
      for (int k = first; k < first + TOGETHER; k++) {
        if (LANES < 8) end_of_part();
        sums[k] = add_closure_share(from->stiffness, s[k - first], t.closure->first[k][row.n],
                                    from->flux, sums[k]);
      }
    }
  }
}

PASS centred_scatter_row(const Tile *tile, const Row *source) {
  const Tile t = *tile;
  const Row row = *source;
  Vec *targets[5];
  UNROLL
  for (int d = 0; d < 5; d++)
    targets[d] = t.scratch->sums[(unsigned)(row.n + d + 5 - REACH) % 5][row.y];
  ptrdiff_t ahead = row_ahead(&t, row.n - REACH, row.y, 0);
  bool completes = row.n >= (t.segment.closed ? CLOSURE_REACH : 2 * REACH);
  EACH_VECTOR {
    const Vertical *from = &t.scratch->vertical[v];
    if (completes) prefetch_target(&t.op, ahead + x);
    Vec u[5],
        *sums[5] = {targets[0] + v, targets[1] + v, targets[2] + v, targets[3] + v, targets[4] + v};
    Vec centre = *sums[REACH];
    UNROLL
    for (int d = 0; d < 5; d++) {
      if (d == REACH) continue;
      if (LANES < 8) end_of_part();
      if (LANES < 8 || d == 0) load_down(u, &row, x);
      scatter_centred(d - REACH, from->stiffness, from->flux, u, sums[d], &centre);
    }
    *sums[REACH] = centre;
  }
}

// The sums of row y of target n: the first, and the step to the next.
POINTWISE Vec *sums_of(const Tile *t, int n, int y, ptrdiff_t *step) {
  *step = on_closure(t, n) ? CLOSURE_PLANES : 1;
  return on_closure(t, n) ? &t->scratch->closure_sums[y][0][n]
                          : t->scratch->sums[(unsigned)n % 5][y];
}

PASS gather_p_row(const Tile *tile, const Row *source) {
  const Tile t = *tile;
  const double *centre = source->u[REACH];
  ptrdiff_t step;
  Vec *sums = sums_of(&t, source->n, source->y, &step);
  EACH_VECTOR {
    const double *from = t.scratch->along_p + MARGIN + x;
    Vec f[5], u[5];
    Stiffness c[5];
    UNROLL
    for (int d = 0; d < 5; d++)
      c[d] = (Stiffness){load(from + (3 * P_PITCH + d - REACH)),
                         load(from + (4 * P_PITCH + d - REACH))};
    load_line(u, centre + x, 1, PITCH);
    load_line(f, from, 1, P_PITCH);
    sums[v * step] =
        vec_mad(load(t.scratch->sx + MARGIN + x), horizontal_terms(c, u, f), sums[v * step]);
  }
}

// Prefetches the row of u at `ahead` on the way.
PASS gather_q_row(const Tile *tile, int n, int y, ptrdiff_t ahead) {
  const Tile t = *tile;
  const Horizontal *rows[5];
  UNROLL
  for (int d = 0; d < 5; d++) rows[d] = q_row(&t, y + d - REACH);
  const double *centre = staged_row(&t, n, y);
  real sy = splat(t.op.sy[t.j + y]);
  ptrdiff_t step;
  Vec *sums = sums_of(&t, n, y, &step);
  EACH_VECTOR {
    prefetch(t.op.u + ahead + x, t.op.component, 3);
    Vec f[5], u[5];
    Stiffness c[5];
    UNROLL
    for (int d = 0; d < 5; d++) f[d] = rows[d][v].flux, c[d] = rows[d][v].stiffness;
    load_line(u, centre + x, ROW, PITCH);
    swap_line(u);
    sums[v * step] = vec_mad(sy, swap_xy(horizontal_terms(c, u, f)), sums[v * step]);
  }
}

PASS write_row(const Tile *tile, int n, int y) {
  const Tile t = *tile;
  ptrdiff_t at = global_offset(&t, n, y), step;
  const Vec *sums = sums_of(&t, n, y, &step);
  EACH_VECTOR {
    // A component at a time: three loads followed by three stores take four times as long on Zen.
    Vec change = increment(t.op.update, sums[v * step], load(t.op.jacobian + at + x));
    real components[] = {change.x, change.y, change.z};
    UNROLL
    for (int c = 0; c < 3; c++)
      update_lu(t.op.update, t.op.lu + at + x + c * t.op.component, components[c],
                (int)(t.width - x));
  }
}
