// The design for AMD's chips, which have a small cache, 64 KB of LDS and no asynchronous copies. A
// block fetches each value once, into registers, a plane before it is needed.
//
// A thread carries its own column of u in registers, and a column of the halo in a ring in LDS.
// Only the source plane is shared between threads. Every thread makes every load, so that the
// compiler can count them, and s_waitcnt can wait for one batch while the next is under way.
#pragma once

#include "kernels/gpu/tile.h"

template <class T> struct Carried : Block {
  static constexpr int CELLS = T::COLUMNS * T::ROWS, CORNERS = 4 * REACH * REACH,
                       HALO = T::RIM + CORNERS;
  static_assert(HALO <= T::THREADS,
                "This tile is too small to carry its halo: width * height must be "
                "at least 4 * (width + height) + 16.");
  struct Arguments : FusedArguments, WithTables<IS_NVIDIA> {};
  struct alignas(16) Stretching {
    double sx, sy;
  };
  struct Shared {
    double plane[3 * CELLS];
    Exchange<T> exchange;               // there is room for only one, so a plane takes two barriers
    Stretching rim_stretch[T::RIM + 1]; // for want of registers
    double halo_ring[CLOSURE_REACH][3 * HALO];
    alignas(16) double tables[Arguments::COPIED_VALUES];
  };
  // Its `at` counts bytes from the tile's corner, which is in SGPRs: a load needs no vector
  // arithmetic.
  struct CarriedColumn : Column {
    int cell, across; // in the shared plane: its place, and the step along the line of its flux
    Medium next_medium;
    Vec next_u;
  };
  struct Target {
    double j_or_sz;
    Vec old_lu;
    StepInputs inputs;
  };

  Shared &shared;
  Terms<T> terms;
  CarriedColumn own, rim;
  int thread;
  ptrdiff_t corner, plane_step; // in the global arrays: the tile on source 0, and source to source
  Vec z_queue[5];               // the own column round the source
  Vec column[CLOSURE_REACH];    // its first planes, while a closure needs them
  Target target;                // that this source completes

  DEVICE ptrdiff_t corner_on(int n) const { return corner + wave_uniform(n) * plane_step; }
  DEVICE double *ring_place(int n) const {
    return shared.halo_ring[(unsigned)n % CLOSURE_REACH] + thread;
  }
  DEVICE Vec halo_u(int n) const { return load_vec(ring_place(n), HALO); }

  // Three components from their first, since a pointer to each would take too many SGPRs.
  static DEVICE Vec fetch_vec(const double *first, ptrdiff_t component, unsigned bytes) {
    first = in_global(first);
    const double *second = in_global(first + component);
    return vec(*address_in(first, 0, bytes), *address_in(second, 0, bytes),
               *address_in(second, component, bytes));
  }

  DEVICE Vec fetch_u(unsigned bytes, int n) const {
    return fetch_vec(arrays.u[0] + corner_on(n), arrays.op.component, bytes);
  }

  DEVICE void fetch_medium(CarriedColumn &c, int n) const {
    pin_address(c.at);
    const double *metric =
        T::HAS_METRIC ? in_global(arrays.medium[METRIC - MU] + corner_on(n)) : nullptr;
    double mu = *address_in(arrays.medium[0], corner_on(n), c.at);
    double lambda = *address_in(arrays.medium[LAMBDA - MU], corner_on(n), c.at);
    double m1 = T::HAS_METRIC ? *address_in(metric, 0, c.at) : 0;
    Vec rest = T::HAS_METRIC ? fetch_vec(metric + arrays.op.component, arrays.op.component, c.at)
                             : vec_zero();
    c.next_medium = Medium{mu, lambda, m1, rest.x, rest.y, rest.z};
  }

  DEVICE void fetch_plane(int n, bool is_wanted) {
    own.next_u = rim.next_u = vec_zero(); // so that the last ones are not kept
    if (!is_wanted) return;
    pin_address(own.at);
    pin_address(rim.at);
    own.next_u = fetch_u(own.at, n);
    rim.next_u = fetch_u(rim.at, n);
  }

  DEVICE void fetch_first_planes(Vec planes[CLOSURE_REACH], unsigned &bytes) const {
    UNROLL
    for (int q = 0; q < CLOSURE_REACH; q++) {
      pin_address(bytes);
      planes[q] = fetch_u(bytes, segment.closed ? q : min_int(q, REACH));
      schedule_barrier();
    }
  }

  // x stands in for a field that the step lacks, which keeps the count of loads the same.
  DEVICE StepInputs fetch_step_inputs(ptrdiff_t index) const {
    const Step &s = arrays.op.step;
    return {fetch_vec(s.x + index, arrays.op.component, own.at),
            fetch_vec((s.y ? s.y : s.x) + index, arrays.op.component, own.at),
            *address_in(s.density ? s.density : s.x, index, own.at)};
  }

  // An assignment reads J or mu again in lu's place, which keeps the count of loads the same.
  DEVICE Target fetch_target(int n) {
    pin_address(own.at);
    Target fetched = {T::HAS_METRIC ? *address_in(arrays.jacobian, corner_on(n), own.at)
                                    : *sz_of(n)};
    bool assigns = arrays.op.update == SW4CK_ASSIGN;
    const double *stand_in = T::HAS_METRIC ? arrays.jacobian : arrays.medium[0];
    if (T::STEPS)
      fetched.inputs = fetch_step_inputs(corner_on(n) - offset_of(&arrays.op, REACH, REACH, REACH));
    else if (!IS_NVIDIA)
      fetched.old_lu = fetch_vec((assigns ? stand_in : arrays.lu[0]) + corner_on(n),
                                 assigns ? 0 : arrays.op.component, own.at);
    schedule_barrier();
    return fetched;
  }

  // All threads wait, and not only those that use the values. The compiler would otherwise wait
  // again wherever it reuses their registers.
  static DEVICE void await(Target &t) {
    Vec &x = T::STEPS ? t.inputs.x : t.old_lu, &y = t.inputs.y;
    if (T::STEPS) pin_register(t.inputs.density, y.z, y.y, y.x);
    pin_register(x.z, x.y, x.x, t.j_or_sz);
  }
  static DEVICE void await(Medium &m) {
    if (T::HAS_METRIC) pin_register(m.m4, m.m3, m.m2, m.m1);
    pin_register(m.lambda, m.mu);
  }

  DEVICE void write(int n, Vec sum, Target to) {
    pin_register(own.at);
    Vec change = change_for<T>(arrays.op, sum, to.j_or_sz);
    if (T::STEPS)
      change = stepped(&arrays.op.step, to.inputs, change);
    else if (!IS_NVIDIA)
      change = updated(arrays.op.update, to.old_lu, change);
    auto lu = [&](int c) INLINED_LAMBDA {
      return address_in(in_global(arrays.lu[0] + corner_on(n)), c * arrays.op.component, own.at);
    };
    write_lu(IS_NVIDIA ? arrays.op.update : SW4CK_ASSIGN, lu(0), lu(1), lu(2), change);
  }

  // The points in a visit at which it may fetch what the next one needs. Beside a closure's sums
  // there are registers for that only late in the visit.
  enum Moment { AT_START, AFTER_RIM, AFTER_SUM, AFTER_DIFFERENCES, AFTER_FLUXES };
  template <Zone ZONE, Phase PHASE, Moment NOW> DEVICE void fetch_for(int n, bool wants_plane) {
    constexpr Moment PLANE[] = {AFTER_FLUXES, AFTER_FLUXES, AT_START};
    constexpr Moment OWN_MEDIUM[] = {AFTER_DIFFERENCES, AFTER_DIFFERENCES, AFTER_RIM};
    constexpr Moment RIM_MEDIUM[] = {AFTER_DIFFERENCES, AFTER_FLUXES, AFTER_SUM};
    if (PHASE == TRAILING && n >= segment.sources) return;
    if (NOW == AT_START && !T::HAS_METRIC) sz = *sz_of(n);
    if (NOW == PLANE[ZONE]) fetch_plane(clamp_source(segment, n + REACH), wants_plane);
    if (NOW == OWN_MEDIUM[ZONE]) fetch_medium(own, n);
    if (NOW == RIM_MEDIUM[ZONE] && PHASE != TRAILING) fetch_medium(rim, n);
    schedule_barrier();
  }

  // The own column round one of a closure's eight sources, m, which must be a constant. The queue
  // then holds only the planes past those eight, so that the two need no registers twice.
  DEVICE void read_down(Vec u[5], int m) {
    UNROLL // or their differences would be computed before the loop, and kept all through it
    for (int q = m - REACH; q < CLOSURE_REACH; q++)
      pin_register(column[q].x, column[q].y, column[q].z);
    UNROLL
    for (int d = 0; d < 5; d++)
      u[d] = m + d - REACH < CLOSURE_REACH ? column[m + d - REACH] : z_queue[d];
  }

  // Takes in plane n + 2, which has arrived, and shares plane n.
  template <Zone ZONE> DEVICE void advance_to(int n, bool may_be_target, bool has_plane) {
    if (ZONE == CLOSURE_ZONE) {
      with_constant<0, CLOSURE_PLANES + 1>(
          n, [&](int q) INLINED_LAMBDA { store_vec(shared.plane + own.cell, CELLS, column[q]); });
    } else {
      UNROLL
      for (int d = 0; d < 4; d++) z_queue[d] = z_queue[d + 1];
      bool is_in_column = ZONE == OVERLAP_ZONE && n < CLOSURE_REACH;
      store_vec(shared.plane + own.cell, CELLS,
                is_in_column ? column[CLOSURE_REACH - 1] : z_queue[REACH]);
    }
    z_queue[4] = own.next_u;
    if (thread < HALO) {
      store_vec(shared.plane + rim.cell, CELLS, halo_u(n));
      if (has_plane) store_vec(ring_place(n + REACH), HALO, rim.next_u);
    }
    terms.own = point_of<T>(own.next_medium, own.sx, own.sy);
    if (may_be_target) {
      await(rim.next_medium);
      Stretching s = shared.rim_stretch[min_int(thread, T::RIM)];
      terms.publish_stiffness(shared.exchange, point_of<T>(rim.next_medium, s.sx, s.sy));
    }
    shared_memory_barrier();
  }

  DEVICE void read_line(Vec u[5], int cell, int stride) const {
    UNROLL
    for (int d = 0; d < 5; d++) u[d] = load_vec(shared.plane + cell + (d - REACH) * stride, CELLS);
  }

  template <Zone ZONE> DEVICE Vec rim_flux(int n) const {
    Vec u[CLOSURE_REACH];
    UNROLL
    for (int q = 0; q < (ZONE == CLOSURE_ZONE ? CLOSURE_REACH : 5); q++)
      u[q] = halo_u(ZONE == CLOSURE_ZONE ? q : n + q - REACH);
    if (ZONE == CLOSURE_ZONE) schedule_barrier();
    Vec dr = ZONE == CLOSURE_ZONE ? table_row(tables.closure.first[n], u) : scaled_derivative(u);
    read_line(u, rim.cell, rim.across);
    return terms.rim_flux(u, dr);
  }

  // Keeps the compiler from giving each address in LDS, and each multiple of the stretching, a
  // register for the whole march.
  DEVICE void forget_addresses() {
    pin_register(own.cell, rim.cell, rim.across, terms.p_cell, terms.q_cell, terms.rim_cell,
                 thread);
    pin_register(own.sx, own.sy);
    terms.own.sx = own.sx;
    terms.own.sy = own.sy;
    terms.on_rim = (unsigned)thread < T::RIM;
    terms.rim_along_q = (unsigned)thread >= T::P_RIM;
  }

  // The parts stand in the order that needs the fewest registers, and fences keep them so.
  template <Zone ZONE, Phase PHASE> DEVICE void visit(ClosureSums &closure, int n) {
    Exchange<T> &exchange = shared.exchange;
    n = wave_uniform(n); // or it would move to a VGPR
    bool goes_on = PHASE != TRAILING || n + 1 < segment.sources;
    bool wants_plane =
        PHASE != TRAILING && (ZONE != CLOSURE_ZONE || n + REACH + 1 >= CLOSURE_REACH);
    fetch_for<ZONE, PHASE, AT_START>(n + 1, wants_plane);
    pin_register(own.at, rim.at);
    if (ZONE != CENTRED_ZONE || T::STEPS) forget_addresses();
    if (ZONE == OVERLAP_ZONE)
      terms.sums[0] = vec_zero(); // a closure's plane, which needs no registers
    Vec on_rim;
    if (PHASE == TARGET && terms.on_rim) on_rim = rim_flux<ZONE>(n);
    schedule_barrier();
    fetch_for<ZONE, PHASE, AFTER_RIM>(n + 1, wants_plane);
    if (follows_target<PHASE>(n))
      pin_and_fence(terms.template add_last_source<ZONE>(exchange, n, closure.last()));
    fetch_for<ZONE, PHASE, AFTER_SUM>(n + 1, wants_plane);

    Vec along_p[5], along_q[5], second_in_p;
    read_line(along_p, own.cell, 1);
    if (ZONE == CENTRED_ZONE) read_line(along_q, own.cell, T::COLUMNS);
    Vec dp = scaled_derivative(along_p);
    if (PHASE == TARGET) second_in_p = exchange.second_difference_of(along_p, terms.p_cell, 1);
    if (ZONE != CENTRED_ZONE) { // one line at a time, for want of registers
      pin_and_fence(dp, second_in_p);
      read_line(along_q, own.cell, T::COLUMNS);
    }
    Vec dq = scaled_derivative(along_q);
    if (PHASE == TARGET) terms.keep_second_differences(exchange, second_in_p, along_q);
    Vec fr = vertical_flux(terms.own, dp, dq);
    pin_and_fence(terms.second_differences, dp, dq, fr);
    fetch_for<ZONE, PHASE, AFTER_DIFFERENCES>(n + 1, wants_plane);

    Vec dr = vec_zero(), down[5];
    auto scatter = [&](const Vec u[5]) INLINED_LAMBDA {
      dr = scaled_derivative(u);
      terms.template scatter_centred<PHASE>(fr, u);
    };
    if (ZONE == CLOSURE_ZONE) dr = table_row(tables.closure.first[n], column);
    if (ZONE == CENTRED_ZONE) scatter(z_queue);
    if (ZONE == OVERLAP_ZONE)
      with_constant<CLOSURE_PLANES, CLOSURE_REACH>(n, [&](int m) INLINED_LAMBDA {
        read_down(down, m);
        scatter(down);
      });
    shared_memory_barrier(); // all have read the last source's fluxes
    if (PHASE == TARGET && terms.on_rim) exchange.set_flux(terms.rim_cell, on_rim);
    if (PHASE == TARGET) terms.publish_fluxes(exchange, dp, dq, dr);
    schedule_barrier();
    fetch_for<ZONE, PHASE, AFTER_FLUXES>(n + 1, wants_plane);

    if (ZONE != CENTRED_ZONE)
      closure.add<ZONE, T::SPARSE, true>(
          tables, {n, vertical_stiffness(terms.own, STIFFNESS_UNIT), fr, column});
    if (ZONE == CLOSURE_ZONE && n >= CLOSURE_PLANES - REACH)
      with_constant<CLOSURE_PLANES - REACH, CLOSURE_PLANES>(n, [&](int q) INLINED_LAMBDA {
        terms.template scatter_centred<LEADING>(fr, column + q - REACH);
      });
    if (ZONE == CENTRED_ZONE) {
      await(target);
      if (writes && n >= 2 * REACH) write(n - REACH, terms.sums[0], target);
      if (goes_on) target = fetch_target(max_int(n + 1 - REACH, REACH));
    }
    schedule_barrier();
    terms.template shift_sums<ZONE>();
    if (goes_on) advance_to<ZONE>(n + 1, PHASE != TRAILING, wants_plane);
  }

  DEVICE CarriedColumn carried_column(Place p, bool across_j) const {
    CarriedColumn c = {column_at(p), cell_in_plane<T>(p), across_j ? T::COLUMNS : 1};
    c.at = sizeof(double) * (c.at - index_of({-REACH, -REACH}));
    return c;
  }

  // Gives u on the ghost plane.
  DEVICE Vec start(const Arguments &) {
    if (!T::HAS_METRIC) sz = *sz_of(0);
    thread = threadIdx.x;
    Place on_halo = rim_place<T>(thread, CORNERS);
    own = carried_column(map_thread(terms, on_halo), true);
    rim = carried_column(on_halo, !terms.rim_along_q);
    corner = wave_uniform(offset_of(&arrays.op, i, j, REACH + segment.origin));
    plane_step = wave_uniform(segment.direction * arrays.op.plane);
    fetch_medium(own, 0);
    fetch_medium(rim, 0);
    Vec ghost = fetch_u(own.at, -segment.closed);
    fetch_first_planes(column, own.at);
    if (thread < HALO) {
      Vec halo[CLOSURE_REACH];
      fetch_first_planes(halo, rim.at);
      if (terms.on_rim) shared.rim_stretch[thread] = {rim.sx, rim.sy};
      UNROLL
      for (int q = 0; q < CLOSURE_REACH; q++) store_vec(ring_place(q), HALO, halo[q]);
    }
    return ghost;
  }

  // A loop, for want of both registers and code. It ends with the first centred target fetched.
  DEVICE void write_closure_steps(ClosureSums &closure) {
    ROLLED
    for (int k = 0; k < CLOSURE_PLANES; k++) {
      Target of_plane = fetch_target(k);
      await(of_plane);
      if (writes) write(k, closure.sums[0], of_plane);
      closure.rotate<1>();
    }
    target = fetch_target(CLOSURE_PLANES);
  }

  DEVICE void march_closure(ClosureSums &closure, Vec ghost) {
    closure.start(tables, terms.own, ghost);
    visit_sources<CLOSURE_ZONE, TARGET>(*this, closure, 0, CLOSURE_PLANES);
    visit_sources<OVERLAP_ZONE, TARGET>(*this, closure, CLOSURE_PLANES, CLOSURE_REACH);
    z_queue[0] = column[CLOSURE_REACH - 2];
    z_queue[1] = column[CLOSURE_REACH - 1];
    if (T::STEPS) return write_closure_steps(closure);
    Target targets[CLOSURE_PLANES];
    target = fetch_target(CLOSURE_PLANES); // ahead of the stores, which it would wait for
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) targets[k] = fetch_target(k);
    await(target);
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) {
      await(targets[k]);
      if (writes) write(k, closure.sums[k], targets[k]);
    }
  }

  // The code must fit the 32 KB instruction cache of MI60 and MI100. So every zone is a loop, and
  // the two sources that lead a segment without a closure run a target's code, whose extra sums go
  // unused.
  DEVICE void march(Vec ghost) {
    advance_to<CLOSURE_ZONE>(0, true, false);
    UNROLL
    for (int d = 0; d < 5; d++) z_queue[d] = d < REACH ? vec_zero() : column[d - REACH];
    target = Target{1};
    ClosureSums closure;
    if (segment.closed) march_closure(closure, ghost);
    int n = wave_uniform(segment.closed ? CLOSURE_REACH : 0);
    if (T::SPARSE) forget_addresses();
    n = visit_sources<CENTRED_ZONE, TARGET>(*this, closure, n, segment.sources - REACH);
    visit_sources<CENTRED_ZONE, TRAILING>(*this, closure, n, segment.sources);
  }
};
