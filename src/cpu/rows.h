// The fused kernel's work on one row of a tile, with SIMD along i.
//
// All of a row's work is one loop, so that the parts that wait for the caches overlap with those
// that compute.
#pragma once

#include "cpu/tile.h"

// Row y of source n; pointers are to x = 0.
typedef struct {
  int n, y;
  ptrdiff_t at;                  // in the global arrays
  const double *u[5], *boundary; // on the staged planes at offsets -2..2, and on source 0
  real sy;
  double *along_p;
  Horizontal *along_q[5]; // of rows y - 4 to y
  Vec *sums[5];           // of the targets at offsets -2..2
  // Row y - 2, whose horizontal terms can now be gathered.
  const double *gathered_p;
  Vec *gathered;
  ptrdiff_t gathered_step;
  real gathered_sy;
  ptrdiff_t next_medium, next_u, next_target; // to prefetch
} Row;

// Keeps the compiler from loading early what it would only have to spill.
POINTWISE void end_of_part(void) { __asm__ volatile("" ::: "memory"); }

// The sums of row y of target n: the first, and the step to the next.
POINTWISE Vec *sums_of(const Tile *t, int n, int y, ptrdiff_t *step) {
  *step = on_closure(t, n) ? CLOSURE_PLANES : 1;
  return on_closure(t, n) ? &t->scratch->closure_sums[y][0][n]
                          : t->scratch->sums[(unsigned)n % 5][y];
}

POINTWISE Row row_of(const Tile *t, int n, int y, int staged) {
  Scratch *s = t->scratch;
  int behind = max_int(y - REACH, 0);
  Row row;
  row.n = n, row.y = y, row.at = global_offset(t, n, y), row.boundary = staged_row(t, 0, y);
  row.sy = splat(t->op.sy[t->j + y]), row.gathered_sy = splat(t->op.sy[t->j + behind]);
  row.along_p = s->along_p[(unsigned)max_int(y, 0) % 3] + MARGIN,
  row.gathered_p = s->along_p[(unsigned)behind % 3] + MARGIN;
  row.gathered = sums_of(t, n, behind, &row.gathered_step);
  UNROLL
  for (int d = 0; d < 5; d++) {
    row.u[d] = staged_row(t, clamp_source(t->segment, n + d - REACH), y);
    row.along_q[d] = s->along_q[(unsigned)(y + d + 3) % 5];
    row.sums[d] = s->sums[(unsigned)(n + d + 5 - REACH) % 5][max_int(min_int(y, HEIGHT), 0)];
  }
  row.next_medium = row_ahead(t, n, y, is_target(t->segment, n) ? REACH : 0);
  row.next_u = row_ahead(t, clamp_source(t->segment, max_int(n + REACH + 1, staged)), y, REACH);
  row.next_target = t->segment.closed && n < CLOSURE_REACH
                        ? global_offset(t, max_int(n - REACH, 0), y)
                        : row_ahead(t, max_int(n - REACH, REACH), y, 0);
  return row;
}

POINTWISE Point point_on(const Tile *t, const Row *row, ptrdiff_t x) {
  return make_point(load_medium(&t->op, row->at + x), load(t->scratch->sx + MARGIN + x), row->sy,
                    t->segment.direction);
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

POINTWISE Vec dr_on(const Tile *t, const Row *row, ptrdiff_t x, bool closure) {
  Vec u[CLOSURE_REACH];
  if (!closure) {
    load_down(u, row, x);
    return first_difference(u);
  }
  load_column(u, row->boundary + x, PLANE, PITCH);
  return table_row(t->closure->first[row->n], u);
}

POINTWISE void publish_p(const Row *row, ptrdiff_t x, Point p, Vec dq, Vec dr) {
  double *to = row->along_p + x;
  Stiffness c = horizontal_stiffness(p);
  store(to + (ptrdiff_t)3 * P_PITCH, c.along), store(to + (ptrdiff_t)4 * P_PITCH, c.across);
  store_vec(to, P_PITCH, horizontal_flux(p, dq, dr));
}

POINTWISE void publish_q(const Row *row, ptrdiff_t v, Point p, Vec dp, Vec dr) {
  row->along_q[4][v].stiffness = horizontal_stiffness(swap_directions(p));
  row->along_q[4][v].flux = horizontal_flux(swap_directions(p), swap_xy(dp), swap_xy(dr));
}

// Fp and Cp at the two points past each end of a row, where its own vectors do not reach.
POINTWISE void publish_row_ends(const Tile *t, const Row *row, bool closure) {
  int past = ceil_div(t->width, LANES) * LANES;
  prefetch_medium(&t->op, row->next_medium - REACH);
  prefetch_medium(&t->op, row->next_medium + t->width + 1);
  for (int x = -REACH; x < t->width + REACH; x = x + LANES < 0 || x >= 0 ? x + LANES : past)
    publish_p(row, x, point_on(t, row, x), difference_on(row, x, ROW), dr_on(t, row, x, closure));
}

// Adds the horizontal terms of the row two behind.
POINTWISE void gather(const Tile *t, const Row *row, ptrdiff_t v) {
  const double *from = row->gathered_p + v * LANES,
               *centre = row->u[REACH] - (ptrdiff_t)REACH * ROW + v * LANES;
  Vec f[5], u[5], *sum = row->gathered + v * row->gathered_step;
  Stiffness c[5];
  UNROLL
  for (int d = 0; d < 5; d++)
    c[d] =
        (Stiffness){load(from + (3 * P_PITCH + d - REACH)), load(from + (4 * P_PITCH + d - REACH))};
  load_line(u, centre, 1, PITCH);
  load_line(f, from, 1, P_PITCH);
  Vec along_p = horizontal_terms(c, u, f);
  end_of_part();
  UNROLL
  for (int d = 0; d < 5; d++) f[d] = row->along_q[d][v].flux, c[d] = row->along_q[d][v].stiffness;
  load_line(u, centre, ROW, PITCH);
  swap_line(u);
  *sum = add_horizontal(load(t->scratch->sx + MARGIN + v * LANES), along_p, row->gathered_sy,
                        horizontal_terms(c, u, f), *sum);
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

POINTWISE void scatter_to_closure(const Tile *t, const Row *row, ptrdiff_t v, Symmetric c,
                                  Vec flux) {
  Vec *sums = t->scratch->closure_sums[row->y][v];
  if (row->n == 0) {
    const double *ghost = t->op.u + row->at - t->segment.direction * t->op.plane + v * LANES;
    prefetch(ghost + t->op.row, t->op.component, 3);
    start_closure(sums, t->closure, c, load_vec(ghost, t->op.component));
  }
  UNROLL
  for (int first = 0; first < CLOSURE_PLANES; first += TOGETHER) {
    Vec s[TOGETHER];
    end_of_part();
    weigh_column(s, t->closure->second[row->n] + first, row->boundary + v * LANES);
    UNROLL
    for (int k = first; k < first + TOGETHER; k++) {
      end_of_part();
      sums[k] = add_closure_share(c, s[k - first], t->closure->first[k][row->n], flux, sums[k]);
    }
  }
}

POINTWISE void scatter_to_centred(const Row *row, ptrdiff_t v, Symmetric c, Vec flux) {
  Vec u[5], centre = row->sums[REACH][v];
  UNROLL
  for (int d = 0; d < 5; d++) {
    if (d == REACH) continue;
    if (LANES < 8 || d == 0) end_of_part(), load_down(u, row, v * LANES);
    scatter_centred(d - REACH, c, flux, u, &row->sums[d][v], &centre);
  }
  row->sums[REACH][v] = centre;
}

// A component at a time: three loads followed by three stores take four times as long on Zen.
POINTWISE void write_vector(const Tile *t, ptrdiff_t at, ptrdiff_t x, Vec terms) {
  Vec change = increment(t->op.update, terms, load(t->op.jacobian + at + x));
  real components[] = {change.x, change.y, change.z};
  UNROLL
  for (int c = 0; c < 3; c++)
    update_lu(t->op.update, t->op.lu + at + x + c * t->op.component, components[c],
              (int)(t->width - x));
}

// These work on a copy of the tile, which their stores cannot be thought to change.
#define EACH_VECTOR for (ptrdiff_t v = 0, x = 0; x < t.width; v++, x += LANES)

// A row outside the tile, of which only Fq and Cq are needed.
__attribute__((noinline)) static void visit_rim_row(const Tile *tile, int n, int y, int staged) {
  const Tile t = *tile;
  const Row row = row_of(&t, n, y, staged);
  EACH_VECTOR {
    prefetch_medium(&t.op, row.next_medium + x);
    Vec dp = difference_on(&row, x, 1), dr = dr_on(&t, &row, x, on_closure(&t, n));
    publish_q(&row, v, point_on(&t, &row, x), dp, dr);
    prefetch(t.op.u + row.next_u + x, t.op.component, 3);
    if (y >= REACH) gather(&t, &row, v);
  }
}

__attribute__((noinline)) static void visit_row(const Tile *tile, int n, int y, int staged) {
  const Tile t = *tile;
  const Row row = row_of(&t, n, y, staged);
  bool closure = on_closure(&t, n), target = is_target(t.segment, n), closed = t.segment.closed;
  bool completes = n >= (closed ? CLOSURE_REACH : 2 * REACH);
  ptrdiff_t completed = global_offset(&t, n - REACH, y);
  if (target) publish_row_ends(&t, &row, closure);
  EACH_VECTOR {
    prefetch(t.op.metric + row.next_medium + x, t.op.component, 4);
    Vec dp = difference_on(&row, x, 1), dq = difference_on(&row, x, ROW);
    Point p = point_on(&t, &row, x);
    if (target) {
      Vec dr = dr_on(&t, &row, x, closure);
      publish_p(&row, x, p, dq, dr);
      publish_q(&row, v, p, dp, dr);
    }
    prefetch(t.op.mu + row.next_medium + x, 0, 1);
    prefetch(t.op.lambda + row.next_medium + x, 0, 1);
    Vec flux = vertical_flux(p, dp, dq);
    Symmetric c = vertical_stiffness(p, 1.0);
    if (closed && n < CLOSURE_REACH) scatter_to_closure(&t, &row, v, c, flux);
    prefetch_target(&t.op, row.next_target + x);
    if (!closed || n >= CLOSURE_PLANES - REACH) scatter_to_centred(&row, v, c, flux);
    if (completes) write_vector(&t, completed, x, row.sums[0][v]);
    end_of_part();
    prefetch(t.op.u + row.next_u + x, t.op.component, 3);
    if (target && y >= REACH) gather(&t, &row, v);
  }
}

__attribute__((noinline)) static void write_closure_row(const Tile *tile, int y) {
  const Tile t = *tile;
  for (int k = 0; k < CLOSURE_PLANES; k++) {
    ptrdiff_t at = global_offset(&t, k, y);
    EACH_VECTOR write_vector(&t, at, x, t.scratch->closure_sums[y][v][k]);
  }
}
