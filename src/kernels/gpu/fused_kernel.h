// The fused kernel. A block owns a tile of columns, one thread a column, and marches through one
// segment of planes. Vertical terms stay in registers; horizontal ones pass through shared memory.
// docs/performance.md has a diagram.
#pragma once

#include "kernels/gpu/fused_reads.h"

// A source comes before the targets of its segment, is one, or comes after them.
enum Role { LEADING, TARGET, TRAILING };

// What a thread holds while a closure is unfinished.
struct ClosureState {
  Vec sums[CLOSURE_PLANES];
};

struct TableRow {
  double values[CLOSURE_REACH];
};

// Ends a part of the step, with these results.
template <class... Vecs> DEVICE void finish(Vecs &...results) {
  ((settle(results.x), settle(results.y), settle(results.z)), ...);
  end_of_part();
}

// Cp and Cq go out a plane ahead of the fluxes. Each value of u is then read once, for both its
// first and its second difference, and need not be held across the barrier.
template <Zone ZONE, class T>
DEVICE void advance_to(March<T> &m, int n, bool publish, bool has_incoming) {
  await_source(m, n);
  if (T::CARRIED)
    commit_planes<ZONE>(m, n, has_incoming);
  else if (ZONE != CLOSURE_ZONE && !T::READS_SZ_LATE)
    m.target.jacobian = read_jacobian(m, n - REACH);
  m.own.point = read_point(m, m.own, n);
  if (publish) {
    if (T::CARRIED) await_medium<T>(m.rim.incoming);
    Point rim = read_point(m, m.rim, n);
    m.rim.point = m.rim_along_q ? swap_directions(rim) : rim;
    Stiffness *buffer = exchange_of(m, n).stiffness;
    buffer[m.p_cell] = horizontal_stiffness(m.own.point, STIFFNESS_UNIT);
    buffer[m.q_cell] = horizontal_stiffness(swap_directions(m.own.point), STIFFNESS_UNIT);
    Stiffness on_rim = horizontal_stiffness(m.rim.point, STIFFNESS_UNIT);
    if (m.on_rim) buffer[m.rim_cell] = on_rim;
  }
  shared_memory_barrier();
}

template <class T> DEVICE Vec flux_difference(const March<T> &m, int n, int cell, int step) {
  Vec f[5];
  UNROLL
  for (int d = 0; d < 5; d++) f[d] = exchange_of(m, n).flux.get(cell + (d - REACH) * step);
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
  for (int d = 0; d < 5; d++) c[d] = exchange_of(m, n).stiffness[cell + (d - REACH) * step];
  return second_difference(c, u);
}

// Gives Dp u and Dq u on plane n and, on a target, keeps sx Gp(Cp) u + sy Gq(Cq) u.
template <Zone ZONE, Role ROLE, class T>
DEVICE void differentiate(March<T> &m, int n, Vec &dp, Vec &dq) {
  constexpr bool ONE_AT_A_TIME = T::CARRIED && ZONE != CENTRED_ZONE; // for want of registers
  Vec along_p[5], along_q[5], second_p;
  read_along_i(along_p, m, m.own, n);
  if (!ONE_AT_A_TIME) read_across(along_q, m, m.own, n);
  dp = slope(along_p);
  if (ROLE == TARGET) second_p = stiffness_difference(m, n, m.p_cell, 1, along_p);
  if (ONE_AT_A_TIME) {
    finish(dp, second_p);
    read_across(along_q, m, m.own, n);
  }
  dq = slope(along_q);
  if (ROLE != TARGET) return;
  swap_line(along_q);
  m.unsummed = add_horizontal(m.own.sx, second_p, m.own.sy,
                              stiffness_difference(m, n, m.q_cell, T::WIDTH, along_q), vec_zero());
}

// Dr u on closure plane n, of the column that `read` gives.
template <class T, class Read> DEVICE Vec closure_slope(const March<T> &m, int n, Read read) {
  if constexpr (T::SPARSE && !T::CARRIED) { // which has no scalar registers for more branches
    Vec r = vec_zero();
    with_constant<0, CLOSURE_PLANES>(n, [&](int k) INLINED_LAMBDA {
      r = table_part(m.tables.closure.first[n], sparse_slope(k), read());
    });
    return r;
  } else {
    return table_row(m.tables.closure.first[n], read());
  }
}

template <Zone ZONE, class T> DEVICE Vec rim_flux(const March<T> &m, int n) {
  Vec u[CLOSURE_REACH], r;
  if (ZONE == CLOSURE_ZONE) {
    r = closure_slope(m, n, [&]() INLINED_LAMBDA {
      read_closure_planes(u, m, m.rim);
      if (T::CARRIED) end_of_part();
      return u;
    });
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

// Adds source n's shares to the sums in `slots`, a bit for each, from the entries `part` of their
// rows. Each sum also moves SHIFT slots down, and the first ones to the end.
template <bool ROTATE, int SHIFT, class T>
DEVICE void scatter_table(const March<T> &m, ClosureState &state, int n, RankOne c, Vec fr,
                          unsigned slots, Span part) {
  Vec first = state.sums[0];
  const TableRow *rows = (const TableRow *)m.tables.closure.second[n];
  TableRow row = rows[0];
  UNROLL
  for (int slot = 0; slot < CLOSURE_PLANES; slot++) {
    if (!(slots >> slot & 1)) {
      if (slot + 1 < CLOSURE_PLANES) row = rows[slot + 1];
      continue;
    }
    Vec sum = slot + SHIFT < CLOSURE_PLANES ? state.sums[slot + SHIFT] : first;
    double weight =
        ROTATE ? m.tables.flux_weights[n][slot] : flux_weight(&m.tables.closure, slot, n);
    // The diagonal part goes with each source, since there are no registers to keep eight d.
    Vec s = table_part(row.values, part, m.column);
    // The next row then comes, to the same registers, during the rest.
    if (!T::TABLES_IN_SHARED) finish(s);
    if (slot + 1 < CLOSURE_PLANES) row = rows[slot + 1];
    if (!T::TABLES_IN_SHARED) end_of_part();
    state.sums[slot] = add_closure_share(c, along_a(c, s), weight, fr, vec_mad(c.diagonal, s, sum));
    finish(state.sums[slot]);
  }
}

// The slots that hold the sums of these planes, once they have rotated for source n.
DEVICE unsigned slots_of(Span planes, int n, bool is_rotated) {
  unsigned slots = 0;
  UNROLL
  for (int slot = 0; slot < CLOSURE_PLANES; slot++)
    slots |= holds(planes, is_rotated ? (slot + n + 1) % CLOSURE_PLANES : slot) << slot;
  return slots;
}

DEVICE void rotate(ClosureState &state) {
  Vec first = state.sums[0];
  UNROLL
  for (int slot = 0; slot < CLOSURE_PLANES; slot++) {
    state.sums[slot] = slot + 1 < CLOSURE_PLANES ? state.sums[slot + 1] : first;
    finish(state.sums[slot]);
  }
}

// Each sparse block has code of its own. Those add in place, or the sums would need two sets of
// registers, and they index the tables by n, or their entries would be loaded before the loop.
template <bool ROTATE, class T>
DEVICE void scatter_closure(const March<T> &m, ClosureState &state, int n, Vec fr) {
  RankOne c = vertical_stiffness(m.own.point, STIFFNESS_UNIT);
  if constexpr (T::SPARSE && T::CARRIED && !ROTATE) { // unrolled, so that n is a constant
    scatter_table<false, 0>(m, state, n, c, fr, slots_of(sparse_block(n).k, n, false),
                            sparse_block(n).q);
  } else if constexpr (T::SPARSE) {
    if (ROTATE) rotate(state);
    with_constant<ROTATE ? 0 : CLOSURE_PLANES, ROTATE ? CLOSURE_PLANES : CLOSURE_REACH>(
        n, [&](int source) INLINED_LAMBDA {
          TableBlock block = sparse_block(source);
          scatter_table<ROTATE, 0>(m, state, n, c, fr, slots_of(block.k, source, ROTATE), block.q);
        });
  } else {
    scatter_table<ROTATE, ROTATE>(m, state, n, c, fr, ~0U, dense_block().q);
  }
}

template <class T> DEVICE void write_target(March<T> &m, int n, Vec terms, Target target) {
  if (T::CARRIED) settle(m.own.at);
  sw4ck_update update = m.arrays.op.update;
  Vec change = T::HAS_METRIC ? increment(update, terms, SUM_UNIT * target.jacobian)
                             : cartesian_increment(update, terms, target.jacobian,
                                                   m.arrays.op.over_cell_area * (1 / SUM_UNIT));
  if (T::CARRIED && !CACHE_CAN_ADD) {
    change = updated(update, target.old, change);
    update = SW4CK_ASSIGN;
  }
  update_lu(update, IN_CACHE, lu_of(m, 0, n), lu_of(m, 1, n), lu_of(m, 2, n), change, 1);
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

// The points in a step at which it may ask for what the next one needs.
enum Moment { AT_START, AFTER_RIM, AFTER_SUM, AFTER_DIFFERENCES, AFTER_FLUXES };
struct Schedule {
  Moment plane, own_medium, rim_medium;
};

// Beside a closure's state, there are registers for carried values only later in the step.
template <Zone ZONE>
constexpr Schedule SCHEDULE_OF =
    ZONE == CENTRED_ZONE   ? Schedule{AT_START, AFTER_RIM, AFTER_SUM}
    : ZONE == CLOSURE_ZONE ? Schedule{AFTER_FLUXES, AFTER_DIFFERENCES, AFTER_DIFFERENCES}
                           : Schedule{AFTER_FLUXES, AFTER_DIFFERENCES, AFTER_FLUXES};

template <Zone ZONE, Role ROLE, Moment MOMENT, class T>
DEVICE void request_next(March<T> &m, int n, bool wants_plane) {
  int incoming = n + REACH + 1;
  if (!T::HAS_METRIC && MOMENT == AT_START) m.incoming_sz = *sz_of(m, n + 1);
  if constexpr (T::CARRIED) {
    constexpr Schedule SCHEDULE = SCHEDULE_OF<ZONE>;
    if (MOMENT == SCHEDULE.plane) fetch_plane(m, clamp_source(m.segment, incoming), wants_plane);
    if (MOMENT == SCHEDULE.own_medium) fetch_medium(m, m.own, n + 1);
    if (MOMENT == SCHEDULE.rim_medium && ROLE != TRAILING) fetch_medium(m, m.rim, n + 1);
    end_of_part();
  } else if (MOMENT == AT_START) {
    request_source(m, n + 1, incoming, wants_plane, m.ring[5]);
    if (ZONE != CLOSURE_ZONE) request_jacobian(m, n + 1 - REACH);
  }
}

// Keeps the compiler from giving each address in shared memory, and each role, a register for the
// whole march.
template <class T> DEVICE void forget_addresses(March<T> &m) {
  settle(m.own.cell);
  settle(m.rim.cell);
  settle(m.rim.across);
  settle(m.p_cell);
  settle(m.q_cell);
  settle(m.rim_cell);
  settle(m.thread);
  find_rim_role(m);
}

// The order of the parts is the one that needs the fewest registers.
template <Zone ZONE, Role ROLE, class T>
DEVICE void visit_source(March<T> &m, ClosureState &state, int n) {
  if (T::CARRIED && ZONE != OVERLAP_ZONE) n = opaque(n); // or it would move to a vector register
  int incoming = n + REACH + 1;
  bool wanted = ROLE != TRAILING && (T::CARRIED || incoming < m.segment.sources) &&
                (ZONE != CLOSURE_ZONE || incoming >= CLOSURE_REACH);
  bool goes_on = ROLE != TRAILING || n + 1 < m.segment.sources;
  if (goes_on) request_next<ZONE, ROLE, AT_START>(m, n, wanted);

  settle(m.own.at);
  settle(m.rim.at);
  if (T::CARRIED && ZONE != CENTRED_ZONE) forget_addresses(m);
  auto &flux = exchange_of(m, n).flux;
  Vec on_rim;
  if (ROLE == TARGET && m.on_rim) {
    on_rim = rim_flux<ZONE>(m, n);
    if (T::EXCHANGES > 1) flux.set(m.rim_cell, on_rim);
  }
  end_of_part();

  if (goes_on) request_next<ZONE, ROLE, AFTER_RIM>(m, n, wanted);

  if (ROLE == TARGET || (ROLE == TRAILING && is_target(m.segment, n - 1))) {
    Vec horizontal = horizontal_sum(m, n - 1), &last = state.sums[CLOSURE_PLANES - 1];
    if (ZONE != CLOSURE_ZONE) m.sums[1] = vec_add(m.sums[1], horizontal);
    if (ZONE == CLOSURE_ZONE ? n > 0 : ZONE == OVERLAP_ZONE && n == CLOSURE_PLANES)
      last = vec_add(last, horizontal);
    finish(ZONE == CLOSURE_ZONE ? last : m.sums[1]);
  }

  if (goes_on) request_next<ZONE, ROLE, AFTER_SUM>(m, n, wanted);

  bool has_centred_targets =
      ZONE == CENTRED_ZONE || T::CARRIED || m.segment.sources > CLOSURE_REACH;
  Vec dp, dq, r, u[5];
  differentiate<ZONE, ROLE>(m, n, dp, dq);
  Vec fr = vertical_flux(m.own.point, dp, dq);
  finish(m.unsummed, dp, dq, fr);
  if (goes_on) request_next<ZONE, ROLE, AFTER_DIFFERENCES>(m, n, wanted);
  if (ZONE == CLOSURE_ZONE) {
    if (T::READS == READS_CACHED) read_closure_planes(m.column, m, m.own);
    r = closure_slope(m, n, [&]() INLINED_LAMBDA { return m.column; });
  } else if (ROLE != TRAILING || has_centred_targets) {
    read_down(u, m, m.own, n);
    r = slope(u);
    scatter_window<ROLE>(m, fr, u);
  }
  if (T::EXCHANGES == 1) shared_memory_barrier();
  if (ROLE == TARGET) {
    if (T::EXCHANGES == 1 && m.on_rim) flux.set(m.rim_cell, on_rim);
    flux.set(m.p_cell, horizontal_flux(m.own.point, dq, r));
    flux.set(m.q_cell, horizontal_flux(swap_directions(m.own.point), swap_xy(dp), swap_xy(r)));
  }
  end_of_part();
  if (goes_on) request_next<ZONE, ROLE, AFTER_FLUXES>(m, n, wanted);
  if (ZONE == OVERLAP_ZONE && T::READS == READS_CACHED) read_closure_planes(m.column, m, m.own);
  if (ZONE != CENTRED_ZONE) scatter_closure<ZONE == CLOSURE_ZONE>(m, state, n, fr);
  if (ZONE == CLOSURE_ZONE && n >= CLOSURE_PLANES - REACH && has_centred_targets) {
    if (T::CARRIED)
      with_constant<CLOSURE_PLANES - REACH, CLOSURE_PLANES>(
          n, [&](int q) INLINED_LAMBDA { scatter_window<LEADING>(m, fr, m.column + q - REACH); });
    else {
      read_down(u, m, m.own, n);
      scatter_window<LEADING>(m, fr, u);
    }
  }

  if (T::READS_SZ_LATE) m.target.jacobian = *jacobian_of(m, n - REACH);
  if (T::CARRIED && ZONE == CENTRED_ZONE && ROLE != LEADING) await_target(m.target);
  if (ZONE == CENTRED_ZONE && ROLE != LEADING && m.writes && n >= 2 * REACH)
    write_target(m, n - REACH, m.sums[0], m.target);
  if (T::CARRIED && ZONE == CENTRED_ZONE && ROLE != LEADING && goes_on)
    m.target = fetch_target(m, max_int(n + 1 - REACH, REACH));
  end_of_part();
  slide_down<ZONE>(m);
  if (goes_on) advance_to<ZONE>(m, n + 1, ROLE != TRAILING, wanted);
}

template <Zone ZONE, Role ROLE, class T>
DEVICE int visit_sources(March<T> &m, ClosureState &state, int n, int end) {
  ROLLED
  for (; n < end; n++) visit_source<ZONE, ROLE>(m, state, n);
  return n;
}

template <class T> DEVICE void write_closure(March<T> &m, const ClosureState &state) {
  if (!T::CARRIED && !m.writes) return;
  Target targets[CLOSURE_PLANES];
  if constexpr (T::CARRIED) {
    m.target = fetch_target(m, CLOSURE_PLANES); // ahead of the stores, which it would wait for
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) targets[k] = fetch_target(m, k);
    await_target(m.target);
  } else {
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) targets[k] = Target{*jacobian_of(m, k), vec_zero()};
  }
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++) {
    if (T::CARRIED) await_target(targets[k]);
    if (m.writes) write_target(m, k, state.sums[k], targets[k]);
  }
}

template <class T> DEVICE void march_closure(March<T> &m, ClosureState &state, Vec ghost) {
  if (T::IN_SHARED) read_closure_planes(m.column, m, m.own); // the ring will overwrite them
  Vec outside = rank_one_mad(vertical_stiffness(m.own.point, STIFFNESS_UNIT), ghost, vec_zero());
  UNROLL
  for (int k = 0; k < CLOSURE_PLANES; k++)
    state.sums[k] = vec_scale(m.tables.closure.ghost[k], outside);
  int n = visit_sources<CLOSURE_ZONE, TARGET>(m, state, 0, CLOSURE_PLANES);
  if constexpr (T::CARRIED) {
    open_window(m, CLOSURE_PLANES);
    UNROLL
    for (n = CLOSURE_PLANES; n < CLOSURE_REACH;
         n++) // unrolled, the window is the column's registers
      visit_source<OVERLAP_ZONE, TARGET>(m, state, n);
  } else {
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) prefetch(jacobian_of(m, k));
    n = visit_sources<OVERLAP_ZONE, TARGET>(m, state, n,
                                            min_int(CLOSURE_REACH, m.segment.sources - REACH));
    visit_sources<OVERLAP_ZONE, TRAILING>(m, state, n, CLOSURE_REACH);
  }
  write_closure(m, state);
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

  void *memory = T::BY_ENGINE ? held_address(shared_memory()) : shared_memory();
  auto &shared = *static_cast<typename T::Shared *>(memory);
  const Tables &tables =
      T::TABLES_IN_SHARED ? *(const Tables *)shared.tables : arguments.tables[slot];
  March<T> m = {arguments, shared, tables, segment, i, j, segment.direction * (unsigned)op.plane};
  settle(m.step); // frees the scalar registers that its multiples would take
  Vec ghost = start_march(m);
  if (T::TABLES_IN_SHARED && segment.closed)
    copy_argument<T::THREADS>((Tables *)shared.tables, &arguments.tables[slot]);
  advance_to<CLOSURE_ZONE>(m, 0, true, false);

  ClosureState state;
  int n = CLOSURE_REACH;
  if (T::CARRIED) {
    open_window(m, 0);
    m.target = Target{1, vec_zero()};
  }
  if (segment.closed) march_closure(m, state, ghost);
  n = visit_sources<CENTRED_ZONE, LEADING>(m, state, opaque(segment.closed ? n : 0), REACH);
  if (T::SPARSE && T::CARRIED) forget_addresses(m);
  n = visit_sources<CENTRED_ZONE, TARGET>(m, state, n, segment.sources - REACH);
  visit_sources<CENTRED_ZONE, TRAILING>(m, state, n, segment.sources);
}
