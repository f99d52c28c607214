// The fused kernel. A block owns a tile of columns, one thread a column, and marches through one
// segment of planes. Vertical terms stay in registers; horizontal ones pass through shared memory.
// docs/performance.md has a diagram.
#pragma once

#include "kernels/gpu/fused_reads.h"

// Where a source plane lies: on a closure plane, on the two more that a closure reads, or beyond.
enum Zone { CLOSURE_ZONE, OVERLAP_ZONE, CENTRED_ZONE };

// A source comes before the targets of its segment, is one, or comes after them.
enum Role { LEADING, TARGET, TRAILING };

// What a thread holds while a closure is unfinished.
struct ClosureState {
  Vec sums[CLOSURE_PLANES], column[CLOSURE_REACH];
};

// Ends a part of the step, with these results.
template <class... Vecs> DEVICE void finish(Vecs &...results) {
  ((settle(results.x), settle(results.y), settle(results.z)), ...);
  end_of_part();
}

// Cp and Cq go out a plane ahead of the fluxes. Each value of u is then read once, for both its
// first and its second difference, and need not be held across the barrier.
template <Zone ZONE, class T> DEVICE void advance_to(March<T> &m, int n, bool publish) {
  await_source(m, n);
  if (ZONE != CLOSURE_ZONE) m.jacobian = read_jacobian(m, n - REACH);
  m.own.point = read_point(m, m.own, n);
  if (publish) {
    Point rim = read_point(m, m.rim, n);
    m.rim.point = m.rim_along_q ? swap_directions(rim) : rim;
    Stiffness *buffer = m.shared.exchange[n & 1].stiffness;
    buffer[m.p_cell] = horizontal_stiffness(m.own.point, STIFFNESS_UNIT);
    buffer[m.q_cell] = horizontal_stiffness(swap_directions(m.own.point), STIFFNESS_UNIT);
    Stiffness on_rim = horizontal_stiffness(m.rim.point, STIFFNESS_UNIT);
    if (m.on_rim) buffer[m.rim_cell] = on_rim;
  }
  __syncthreads();
}

template <class T> DEVICE Vec flux_difference(const March<T> &m, int n, int cell, int step) {
  Vec f[5];
  UNROLL
  for (int d = 0; d < 5; d++) f[d] = m.shared.exchange[n & 1].flux.get(cell + (d - REACH) * step);
  return slope(f);
}

// All of plane n's horizontal terms, one barrier after its fluxes went out.
template <class T> DEVICE Vec horizontal_sum(const March<T> &m, int n) {
  return add_horizontal(FLUX_FACTOR * m.own.sx, flux_difference(m, n, m.p_cell, 1),
                        FLUX_FACTOR * m.own.sy, flux_difference(m, n, m.q_cell, T::WIDTH),
                        m.unsummed);
}

template <class T>
DEVICE Vec stiffness_difference(const March<T> &m, int n, int cell, int step, const Vec u[5]) {
  Stiffness c[5];
  UNROLL
  for (int d = 0; d < 5; d++) c[d] = m.shared.exchange[n & 1].stiffness[cell + (d - REACH) * step];
  return second_difference(c, u);
}

// Gives Dp u and Dq u on plane n and, on a target, keeps sx Gp(Cp) u + sy Gq(Cq) u.
template <Role ROLE, class T> DEVICE void differentiate(March<T> &m, int n, Vec &dp, Vec &dq) {
  Vec along_p[5], along_q[5];
  read_along_i(along_p, m, m.own, n);
  read_across(along_q, m, m.own, n);
  dp = slope(along_p);
  dq = slope(along_q);
  if (ROLE != TARGET) return;
  swap_line(along_q);
  m.unsummed = add_horizontal(m.own.sx, stiffness_difference(m, n, m.p_cell, 1, along_p), m.own.sy,
                              stiffness_difference(m, n, m.q_cell, T::WIDTH, along_q), vec_zero());
}

template <Zone ZONE, class T> DEVICE Vec rim_flux(const March<T> &m, int n) {
  Vec u[CLOSURE_REACH], r;
  if (ZONE == CLOSURE_ZONE) {
    read_closure_planes(u, m, m.rim);
    r = table_row(m.tables.closure.first[n], u);
  } else {
    read_down(u, m, m.rim, n);
    r = slope(u);
  }
  read_across(u, m, m.rim, n);
  Vec across = slope(u);
  return horizontal_flux(m.rim.point, m.rim_along_q ? swap_xy(across) : across,
                         m.rim_along_q ? swap_xy(r) : r);
}

// Sources that are not targets have targets on one side only.
template <Role ROLE, class T> DEVICE void scatter_window(March<T> &m, Vec fr, const Vec u[5]) {
  RankOne c = vertical_stiffness(m.own.point, STIFFNESS_UNIT);
  Vec across = rank_one_mad(c, middle_difference(u), fr), *own = m.sums + REACH;
  UNROLL
  for (int side = ROLE == LEADING ? 1 : -1; side <= (ROLE == TRAILING ? -1 : 1); side += 2) {
    Vec far = vertical_far(side, c, fr, u), &far_sum = own[side + side];
    far_sum = side > 0 ? vec_scale(FAR_SHARE, far) : vec_mad(FAR_SHARE, far, far_sum);
    own[side] = vec_add(own[side], near_share(side, far, across));
    if (ROLE == TARGET) *own = vec_mad(OWN_SHARE, far, *own);
  }
  finish(m.sums[0], m.sums[1], m.sums[2], m.sums[3], m.sums[4]);
}

template <bool ROTATE, class T>
DEVICE void scatter_closure(const March<T> &m, ClosureState &state, int n, Vec fr) {
  RankOne c = vertical_stiffness(m.own.point, STIFFNESS_UNIT);
  Vec first = state.sums[0];
  UNROLL
  for (int slot = 0; slot < CLOSURE_PLANES; slot++) {
    Vec sum = slot + ROTATE < CLOSURE_PLANES ? state.sums[slot + ROTATE] : first;
    double weight =
        ROTATE ? m.tables.flux_weights[n][slot] : flux_weight(&m.tables.closure, slot, n);
    // The diagonal part goes with each source, since there are no registers to keep eight d.
    Vec s = table_row(m.tables.closure.second[n][slot], state.column);
    state.sums[slot] =
        add_closure_share(c, vec_dot(c.a, s), weight, fr, vec_mad(c.diagonal, s, sum));
    finish(state.sums[slot]);
  }
}

template <class T> DEVICE void write_target(const March<T> &m, int n, Vec terms, double jacobian) {
  Vec change = increment(m.arrays.op.update, terms, SUM_UNIT * jacobian);
  unsigned at = m.own.at + n * m.step;
  double *const *lu = m.arrays.lu;
  update_lu(m.arrays.op.update, IN_CACHE, lu[0] + at, lu[1] + at, lu[2] + at, change, 1);
}

template <Zone ZONE, class T> DEVICE void slide_down(March<T> &m) {
  // From the closure planes, only the sums that reach past them are of use.
  UNROLL
  for (int d = 0; d < 4; d++)
    m.sums[d] = ZONE == CLOSURE_ZONE && d < REACH ? vec_zero() : m.sums[d + 1];
  UNROLL
  for (int d = 0; d < 5; d++) m.ring[d] = m.ring[d + 1];
  m.ring[5] = m.ring[5] == m.shared.ring + T::RING - 1 ? m.shared.ring : m.ring[5] + 1;
}

// The order of the parts is the one that needs the fewest registers.
template <Zone ZONE, Role ROLE, class T>
DEVICE void visit_source(March<T> &m, ClosureState &state, int n) {
  int incoming = n + REACH + 1;
  bool wanted = incoming < m.segment.sources && (ZONE != CLOSURE_ZONE || incoming >= CLOSURE_REACH);
  bool goes_on = ROLE != TRAILING || n + 1 < m.segment.sources;
  if (goes_on) request_source(m, n + 1, incoming, ROLE != TRAILING && wanted, m.ring[5]);
  if (goes_on && ZONE != CLOSURE_ZONE) request_jacobian(m, n + 1 - REACH);

  settle(m.own.at);
  settle(m.rim.at);
  auto &flux = m.shared.exchange[n & 1].flux;
  if (ROLE == TARGET && m.on_rim) flux.set(m.rim_cell, rim_flux<ZONE>(m, n));
  end_of_part();

  if (ROLE == TARGET || (ROLE == TRAILING && is_target(m.segment, n - 1))) {
    Vec horizontal = horizontal_sum(m, n - 1), &last = state.sums[CLOSURE_PLANES - 1];
    if (ZONE != CLOSURE_ZONE) m.sums[1] = vec_add(m.sums[1], horizontal);
    if (ZONE == CLOSURE_ZONE ? n > 0 : ZONE == OVERLAP_ZONE && n == CLOSURE_PLANES)
      last = vec_add(last, horizontal);
    finish(ZONE == CLOSURE_ZONE ? last : m.sums[1]);
  }

  bool has_centred_targets = ZONE == CENTRED_ZONE || m.segment.sources > CLOSURE_REACH;
  Vec dp, dq, r, u[5];
  differentiate<ROLE>(m, n, dp, dq);
  Vec fr = vertical_flux(m.own.point, dp, dq);
  finish(m.unsummed, dp, dq, fr);
  if (ZONE == CLOSURE_ZONE) {
    if (!T::IN_SHARED) read_closure_planes(state.column, m, m.own);
    r = table_row(m.tables.closure.first[n], state.column);
  } else if (ROLE != TRAILING || has_centred_targets) {
    read_down(u, m, m.own, n);
    r = slope(u);
    scatter_window<ROLE>(m, fr, u);
  }
  if (ROLE == TARGET) {
    flux.set(m.p_cell, horizontal_flux(m.own.point, dq, r));
    flux.set(m.q_cell, horizontal_flux(swap_directions(m.own.point), swap_xy(dp), swap_xy(r)));
  }
  end_of_part();
  if (ZONE == OVERLAP_ZONE && !T::IN_SHARED) read_closure_planes(state.column, m, m.own);
  if (ZONE != CENTRED_ZONE) scatter_closure<ZONE == CLOSURE_ZONE>(m, state, n, fr);
  if (ZONE == CLOSURE_ZONE && n >= CLOSURE_PLANES - REACH && has_centred_targets) {
    read_down(u, m, m.own, n);
    scatter_window<LEADING>(m, fr, u);
  }

  if (ZONE == CENTRED_ZONE && ROLE != LEADING && m.writes && n >= 2 * REACH)
    write_target(m, n - REACH, m.sums[0], m.jacobian);
  end_of_part();
  slide_down<ZONE>(m);
  if (goes_on) advance_to<ZONE>(m, n + 1, ROLE != TRAILING);
}

template <Zone ZONE, Role ROLE, class T>
DEVICE int visit_sources(March<T> &m, ClosureState &state, int n, int end) {
  ROLLED
  for (; n < end; n++) visit_source<ZONE, ROLE>(m, state, n);
  return n;
}

template <class T> DEVICE void march_closure(March<T> &m, ClosureState &state, Vec ghost) {
  if (T::IN_SHARED) read_closure_planes(state.column, m, m.own); // the ring will overwrite them
  Vec outside = rank_one_mad(vertical_stiffness(m.own.point, STIFFNESS_UNIT), ghost, vec_zero());
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++)
    state.sums[k] = vec_scale(m.tables.closure.ghost[k], outside);
  int n = visit_sources<CLOSURE_ZONE, TARGET>(m, state, 0, CLOSURE_PLANES);
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++) prefetch(jacobian_of(m, k));
  n = visit_sources<OVERLAP_ZONE, TARGET>(m, state, n,
                                          min_int(CLOSURE_REACH, m.segment.sources - REACH));
  visit_sources<OVERLAP_ZONE, TRAILING>(m, state, n, CLOSURE_REACH);
  if (!m.writes) return;
  double jacobian[CLOSURE_PLANES];
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++) jacobian[k] = *jacobian_of(m, k);
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++) write_target(m, k, state.sums[k], jacobian[k]);
}

template <class T> DEVICE void fused_block(const typename T::Arguments &arguments) {
  static_assert(sizeof(typename T::Shared) <= MOST_SHARED_BYTES,
                "This tile needs more LDS or shared memory than the target has. Make it smaller, "
                "or read through the cache.");
  const Operands &op = arguments.op;
  // A tile's two sides run together, so the planes where they meet are in L2 for both.
  int slot = blockIdx.x % T::SIDES;
  int i = blockIdx.x / T::SIDES * T::WIDTH, j = (arguments.first_tile_j + blockIdx.y) * T::HEIGHT;
  Segment segment =
      segment_of(&op, arguments.first_side + slot, blockIdx.z, arguments.piece_length);
  if (segment.sources == 0 || !part_has_tile(&arguments.part, &op, i, j, T::WIDTH, T::HEIGHT))
    return;

  auto &shared = *static_cast<typename T::Shared *>(shared_memory());
  const Tables &tables =
      T::TABLES_IN_SHARED ? *(const Tables *)shared.tables : arguments.tables[slot];
  March<T> m = {arguments, shared, tables, segment, i, j, segment.direction * (unsigned)op.plane};
  settle(m.step); // frees the scalar registers that its multiples would take
  start_march(m);
  Vec ghost = read_global(arguments.u, m.own.at - (segment.closed ? m.step : 0));
  if (T::TABLES_IN_SHARED && segment.closed)
    copy_argument<T::THREADS>((Tables *)shared.tables, &arguments.tables[slot]);
  advance_to<CLOSURE_ZONE>(m, 0, true);

  ClosureState state;
  int n = CLOSURE_REACH;
  if (segment.closed)
    march_closure(m, state, ghost);
  else
    n = visit_sources<CENTRED_ZONE, LEADING>(m, state, 0, REACH);
  n = visit_sources<CENTRED_ZONE, TARGET>(m, state, n, segment.sources - REACH);
  visit_sources<CENTRED_ZONE, TRAILING>(m, state, n, segment.sources);
}
