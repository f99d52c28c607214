// The fused kernel's work on one vector of points. Their shares go at once to the sums of the rows
// and planes in reach; along i, where targets are in other lanes, they are gathered later.
#pragma once

#include "kernels/cpu/closure_terms.h"
#include "kernels/cpu/prefetch.h"

// Constants of these let the compiler drop what a visit does not need.
typedef enum {
  INTERIOR, // on a target whose whole reach is centred targets
  CENTRED,  // on another centred target
  CLOSED,   // on a closure plane
  BEYOND,   // on a plane above or below the tile, which gives only vertical shares
  RIM,      // on a row before or after the tile, which gives only shares along j
} RowKind;

POINTWISE Point point_on(const Tile *t, Cursor p) {
  if (p.geometry == CARTESIAN)
    return cartesian_point(read_stream(t, MU, p.at), read_stream(t, LAMBDA, p.at),
                           vec(load(p.lines + STRETCH_X), t->sy, t->sz), t->over_sz, 1);
  Medium m = {read_stream(t, MU, p.at),         read_stream(t, LAMBDA, p.at),
              read_stream(t, METRIC, p.at),     read_stream(t, METRIC + 1, p.at),
              read_stream(t, METRIC + 2, p.at), read_stream(t, METRIC + 3, p.at)};
  return make_point(m, load(p.lines + STRETCH_X), t->sy, 1);
}

typedef struct {
  Vec slope, middle;
} Differences;

POINTWISE Differences differences_at(const double *centre, ptrdiff_t step) {
  Vec f[5];
  load_line(f, centre, step, PITCH);
  return (Differences){scaled_derivative(f), middle_difference(f)};
}

POINTWISE void load_along_j(Vec u[5], const Tile *t, Cursor p) {
  UNROLL
  for (int d = 0; d < SLABS; d++) u[d] = read_lines(p.rows[d]);
  u[SLABS] = incoming_u(t, p);
}

POINTWISE Differences along_j(const Tile *t, Cursor p) {
  Vec u[5];
  load_along_j(u, t, p);
  return (Differences){scaled_derivative(u), middle_difference(u)};
}

POINTWISE Differences along_k(const Plane *plane, Cursor p, bool closed) {
  if (!closed) return differences_at(p.rows[REACH], ROW);
  Vec column[CLOSURE_REACH];
  const double *u = based_at(p.rows[REACH] + plane->column);
  UNROLL
  for (ptrdiff_t q = 0; q < WIDEST_SPARSE_SLOPE; q++) column[q] = read_lines(u + q * ROW);
  Vec slope = table_part(plane->slope, (Span){0, WIDEST_SPARSE_SLOPE}, column);
  if (plane->has_narrow_slope) return (Differences){.slope = slope};
  UNROLL
  for (ptrdiff_t q = WIDEST_SPARSE_SLOPE; q < CLOSURE_REACH; q++)
    slope = vec_mad(splat(plane->slope[q]), read_lines(u + q * ROW), slope);
  return (Differences){.slope = slope};
}

POINTWISE void publish_p(Cursor p, Point point, Vec dq, Vec dr) {
  Stiffness c = horizontal_stiffness(point, STIFFNESS_UNIT);
  store(p.lines + P_ALONG, c.along);
  store(p.lines + P_ACROSS, c.across);
  write_lines(p.lines + P_FLUX, horizontal_flux(point, dq, dr));
}

// gcc would load the vector for each use, and it spans two cache lines.
POINTWISE real load_once(const double *from) { return *(const volatile unaligned_real *)from; }

// Adds the terms along i, x points from the cursor.
POINTWISE void gather_p(Cursor p, ptrdiff_t x) {
  const double *lines = p.lines + x;
  double *row = p.rows[REACH] + x;
  Stiffness c[5];
  Vec u[5];
  UNROLL
  for (int d = 0; d < 5; d++)
    c[d] = (Stiffness){load_once(lines + (P_ALONG + d - REACH)),
                       load_once(lines + (P_ACROSS + d - REACH))};
  load_line(u, row, 1, PITCH);
  Vec second = second_difference(c, u);
  Vec terms = vec_mad(splat(FLUX_FACTOR), differences_at(lines + P_FLUX, 1).slope, second);
  write_lines(row + ROW_SUMS, vec_mad(load(lines + STRETCH_X), terms, read_lines(row + ROW_SUMS)));
}

// A step's x is often u, which the work space has.
POINTWISE Vec step_vector(const Tile *t, Cursor p, Vec l_u) {
  const Step *step = &t->op.step;
  StepInputs in = {t->steps_from_u ? read_lines(p.rows[0]) : read_streams(t, STEP_X, p.at),
                   step->y ? read_streams(t, STEP_Y, p.at) : vec_zero(),
                   step->density ? read_stream(t, DENSITY, p.at) : splat(1.0)};
  return stepped(step, in, l_u);
}

POINTWISE void write_vector(const Tile *t, Cursor p, Vec sum, int count) {
  real j_or_sz = p.geometry == CARTESIAN ? t->sz : read_stream(t, JACOBIAN, p.at);
  Vec change = change_of_lu(t->epilogue, p.geometry, j_or_sz, sum);
  double *x = t->streams[LU] + p.at, *y = t->streams[LU + 1] + p.at, *z = t->streams[LU + 2] + p.at;
  if (t->op.step.x) change = step_vector(t, p, change);
  if (__builtin_expect(count >= LANES && t->op.update != SW4CK_ASSIGN, true))
    update_lu(SW4CK_ADD, IN_TURN, x, y, z, change, LANES);
  else if (count >= LANES)
    update_lu(SW4CK_ASSIGN, IN_TURN, x, y, z, change, LANES);
  else
    update_lu(t->op.update, IN_TURN, x, y, z, change, count);
}

POINTWISE Vec with_share(const Tile *t, Cursor p, int offset, Vec share) {
  return vec_mad(t->share_weights[REACH + offset], swap_xy(share),
                 read_lines(p.rows[REACH + offset] + ROW_SUMS));
}

// Completes row y - 2 and starts row y + 2 in its place. Gives the sum of the vector's own row.
// The stiffness and the flux have x and y swapped.
POINTWISE Vec scatter_along_j(const Tile *t, Cursor p, Stiffness c, Vec flux, Vec middle,
                              int count) {
  Vec u[5];
  load_along_j(u, t, p);
  swap_line(u);
  Vec across = stiffness_mad(c, swap_xy(middle), flux);
  Vec behind = stiffness_mad(c, one_sided_difference(-1, u), signed_by(-1, flux));
  Vec ahead = stiffness_mad(c, one_sided_difference(1, u), signed_by(1, flux));
  write_lines(p.rows[REACH - 1] + ROW_SUMS, with_share(t, p, -1, near_share(-1, behind, across)));
  write_lines(p.rows[REACH + 1] + ROW_SUMS, with_share(t, p, 1, near_share(1, ahead, across)));
  Vec own = with_share(t, p, 0, vec_add(behind, ahead)), complete = with_share(t, p, -2, behind);
  write_lines(p.rows[0] + ROW_SUMS, vec_scale(t->share_weights[REACH + 2], swap_xy(ahead)));
  if (t->completes_row) write_vector(t, p, complete, count);
  write_lines(p.rows[0], incoming_u(t, p));
  return own;
}

// Gives shares to the planes in `centred`, as Plane has it, and returns `own` with its own.
POINTWISE Vec scatter_along_k(Cursor p, RankOne c, Vec flux, Vec middle, unsigned centred,
                              Vec own) {
  double *row = p.rows[REACH];
  Vec u[5], across = rank_one_mad(c, middle, flux);
  UNROLL
  for (int side = -1; side <= 1; side += 2) {
    bool has_near = centred >> (REACH + side) & 1, has_far = centred >> (REACH + 2 * side) & 1;
    if (!(centred >> REACH & 1) && !has_near && !has_far) continue;
    load_line(u, row, ROW, PITCH);
    Vec far = vertical_far(side, c, flux, u);
    double *near_sum = row + (ROW_SUMS + side * ROW), *far_sum = row + (ROW_SUMS + 2 * side * ROW);
    if (has_far) write_lines(far_sum, vec_mad(splat(FAR_SHARE), far, read_lines(far_sum)));
    if (has_near)
      write_lines(near_sum, vec_add(read_lines(near_sum), near_share(side, far, across)));
    own = vec_mad(splat(OWN_SHARE), far, own);
  }
  return own;
}

// All but the gathering. The prefetches are spread out, since each holds up the loads behind it.
POINTWISE void visit_vector(const Tile *t, const Plane *plane, Cursor p, Prefetch prefetch,
                            RowKind row_kind, int count) {
  Differences r = along_k(plane, p, row_kind == CLOSED || (row_kind == RIM && plane->slope)),
              q = along_j(t, p);
  Vec dp = differences_at(p.rows[REACH], 1).slope, dq = q.slope, dr = r.slope;
  prefetch_streams(t, p.geometry, METRIC, JACOBIAN, prefetch);
  Point point = point_on(t, p), swapped = swap_directions(point);
  if (row_kind != BEYOND && row_kind != RIM) publish_p(p, point, dq, dr);
  Vec fq = horizontal_flux(swapped, swap_xy(dp), swap_xy(dr)), fr = vertical_flux(point, dp, dq);
  Stiffness cq = horizontal_stiffness(swapped, STIFFNESS_UNIT);
  RankOne cr = vertical_stiffness(point, STIFFNESS_UNIT);
  prefetch_streams(t, p.geometry, U, METRIC, prefetch);
  end_of_part();

  Vec own = vec_zero();
  if (row_kind == BEYOND)
    write_lines(p.rows[0], incoming_u(t, p));
  else
    own = scatter_along_j(t, p, cq, fq, q.middle, count);
  prefetch_streams(t, p.geometry, JACOBIAN, COMPONENTS, prefetch);
  prefetch_step_inputs(t, prefetch);
  if (row_kind == RIM) return;
  end_of_part();

  // The row_kind settles the bit of the plane itself, and saying so drops its test.
  if (row_kind == INTERIOR || row_kind == CENTRED)
    own = scatter_along_k(p, cr, fr, r.middle,
                          row_kind == INTERIOR ? ALL_CENTRED : plane->centred | 1 << REACH, own);
  else if (plane->centred)
    scatter_along_k(p, cr, fr, differences_at(p.rows[REACH], ROW).middle,
                    plane->centred & ~(1 << REACH), own);
  if (row_kind != BEYOND) write_lines(p.rows[REACH] + ROW_SUMS, own);
  if (row_kind == INTERIOR) return;
  for (const ClosureSource *source = plane->as_source; source->oriented; source++) {
    end_of_part();
    scatter_to_closure(t, p, source, row_kind == CLOSED, cr, fr);
  }
}
