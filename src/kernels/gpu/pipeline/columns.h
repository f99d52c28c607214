// The eight warps that own a tile's columns, and march them from top to bottom.
#pragma once

#include "kernels/gpu/pipeline/stages.h"
#include "kernels/gpu/writing.h"

// What a source does. Each kind has a loop of its own, without branches.
struct Kind {
  Zone zone;
  int side;      // of the closure that it feeds; TOP if it feeds none
  Phase phase;   // among the job's targets
  bool scatters; // it has centred targets in reach
};

template <class T> struct Columns : Cursor<T> {
  using Cursor<T>::a, Cursor<T>::stages, Cursor<T>::job, Cursor<T>::n;

  Terms<T> terms;
  Line along_i, along_j;
  double sx, sy;
  bool writes;               // whether it is on the grid
  ClosureSums closure;       // whose planes count from the boundary
  Vec column[CLOSURE_REACH]; // u on the planes that it reads, in the same order
  Vec down[5];               // u round the source

  // Worked out at each use, since beside a dense closure there is no register to keep it in.
  static DEVICE Place place() {
    unsigned thread = thread_index_anew();
    return {(int)(thread % T::WIDTH), (int)(thread / T::WIDTH)};
  }

  DEVICE void find_cells() {
    Place p = terms.map_thread(thread_index_anew(), {});
    along_i = this->line_at(p, false);
    along_j = this->line_at(p, true);
  }

  DEVICE unsigned index_on(int k) const {
    Place p = place();
    return job.i + job.j * a.op.row + k * (unsigned)a.op.plane + (p.x + p.y * a.op.row);
  }

  DEVICE double j_or_sz_on(int k) const {
    return T::HAS_METRIC ? a.op.jacobian[index_on(k)] : a.op.sz[k];
  }

  DEVICE void write_update(int k, Vec sum, double j_or_sz) const {
    unsigned index = index_on(k);
    write_lu(a.op.update, a.lu[0] + index, a.lu[1] + index, a.lu[2] + index,
             change_for<T>(a.op, sum, j_or_sz));
  }

  DEVICE void write(int k, Vec sum, double j_or_sz) const {
    unsigned index = index_on(k);
    Vec change = change_for<T>(a.op, sum, j_or_sz);
    if (a.op.step.x) change = stepped(&a.op.step, load_step_inputs(&a.op, index), change);
    write_lu(a.op.update, a.lu[0] + index, a.lu[1] + index, a.lu[2] + index, change);
  }

  DEVICE void read_own_point() {
    terms.own = this->read_point(along_i.centre, sx, sy, stages.stretch[this->parity]);
  }

  // A closure's sums rotate, so that the source's own is the last.
  template <Kind KIND> DEVICE void feed_closure(Vec fr) {
    constexpr int MIDDLE = CLOSURE_PLANES - REACH;
    int depth = KIND.side == TOP ? n : job.end - 1 - n;
    closure.template add<KIND.zone, T::SPARSE, false, KIND.side == TOP ? 1 : -1,
                         KIND.scatters ? MIDDLE : 0, KIND.scatters ? CLOSURE_PLANES : MIDDLE>(
        stages.tables[KIND.side],
        {depth, vertical_stiffness(terms.own, STIFFNESS_UNIT), fr, column});
  }

  template <Kind KIND> DEVICE Vec closure_derivative() const {
    int depth = KIND.side == TOP ? n : job.end - 1 - n;
    constexpr Span ALL = {0, CLOSURE_REACH};
    constexpr Span SPARSE = {KIND.scatters ? REACH : 0, WIDEST_SPARSE_SLOPE};
    return table_part(stages.tables[KIND.side].closure.first[depth], T::SPARSE ? SPARSE : ALL,
                      column);
  }

  template <Kind KIND> DEVICE void visit() {
    constexpr bool IS_CLOSED = KIND.zone == CLOSURE_ZONE, IS_TARGET = KIND.phase == TARGET;
    constexpr bool IS_INTERIOR = KIND.zone == CENTRED_ZONE && IS_TARGET;
    constexpr Phase CENTRED_PHASE = !IS_CLOSED ? KIND.phase : KIND.side == TOP ? LEADING : TRAILING;
    constexpr bool MAY_COMPLETE = KIND.scatters && CENTRED_PHASE != LEADING &&
                                  (KIND.zone == CENTRED_ZONE || KIND.side == BOTTOM);
    if (T::SKEWED && !T::SPARSE) find_cells(); // for want of registers, as in place()
    Exchange<T> &exchange = this->exchange();
    int target = n - REACH;
    bool completes =
        MAY_COMPLETE && writes && target >= (job.has_top() ? CLOSURE_PLANES : job.first);
    // Beside a dense closure there are registers for J only after the exchange.
    constexpr bool IS_J_LATE = KIND.zone != CENTRED_ZONE && !T::SPARSE;
    double j_or_sz = completes && !IS_J_LATE ? j_or_sz_on(target) : 1;

    this->await_medium();
    // The bottom closure has awaited all the planes that are left.
    if (!IS_CLOSED && KIND.phase != TRAILING && KIND.side == TOP) this->await_u(REACH);
    read_own_point();
    Vec along_p[5], along_q[5], dp, dq;
    this->read_line(along_p, along_i);
    this->read_line(along_q, along_j);
    if (IS_INTERIOR) { // there are registers to carry the column, which spares shared memory
      UNROLL
      for (int d = 0; d < 4; d++) down[d] = down[d + 1];
      down[4] = this->read_u(along_i.centre, REACH);
      along_p[REACH] = along_q[REACH] = down[REACH];
    }
    terms.template differentiate<KIND.phase>(exchange, along_p, along_q, dp, dq);
    if (KIND.scatters && !IS_INTERIOR) this->read_down(down, along_i.centre);
    if (IS_TARGET)
      terms.publish_fluxes(exchange, dp, dq,
                           IS_CLOSED ? closure_derivative<KIND>() : scaled_derivative(down));
    mbarrier_arrive_as_warp(&stages.exchanged);

    // The vertical work needs nothing of other warps, so it fills the wait for them.
    if (completes && IS_J_LATE) j_or_sz = j_or_sz_on(target);
    Vec fr = vertical_flux(terms.own, dp, dq);
    if (KIND.scatters) terms.template scatter_centred<CENTRED_PHASE>(fr, down);
    if constexpr (IS_J_LATE) feed_closure<KIND>(fr); // which hides the wait for it
    if (completes) write(target, terms.sums[0], j_or_sz);
    if constexpr (KIND.zone != CENTRED_ZONE && !IS_J_LATE) feed_closure<KIND>(fr);
    if (KIND.scatters) terms.template shift_sums<CENTRED_ZONE>();
    this->advance();
    mbarrier_wait(&stages.exchanged, this->parity);
    if (IS_TARGET)
      terms.template add_last_source<IS_CLOSED ? CLOSURE_ZONE : CENTRED_ZONE>(exchange, 1,
                                                                              closure.last());
  }

  template <Zone ZONE, Phase PHASE, int SIDE = TOP, bool SCATTERS = true>
  DEVICE void visit_up_to(int end) {
    ROLLED
    while (n < end) visit<Kind{ZONE, SIDE, PHASE, SCATTERS}>();
  }

  DEVICE void await_planes(int first, int end) const {
    ROLLED
    for (int offset = first; offset < end; offset++) this->await_u(offset);
  }

  template <int SIDE> DEVICE void read_column() {
    await_planes(SIDE == TOP ? -1 : 0, CLOSURE_REACH);
    UNROLL
    for (int q = 0; q < CLOSURE_REACH; q++)
      column[q] = this->read_u(along_i.centre, SIDE == TOP ? q : CLOSURE_REACH - 1 - q);
  }

  template <int SIDE> DEVICE void write_closure() {
    if (!writes) return;
    auto plane = [&](int k) INLINED_LAMBDA { return SIDE == TOP ? k : job.end - 1 - k; };
    if (a.op.step.x) { // a loop, to keep the code in the instruction cache
      ROLLED
      for (int k = 0; k < CLOSURE_PLANES; k++) {
        write(plane(k), closure.sums[0], j_or_sz_on(plane(k)));
        closure.template rotate<1>();
      }
      return;
    }
    double j_or_sz[CLOSURE_PLANES];
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) j_or_sz[k] = j_or_sz_on(plane(k));
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) write_update(plane(k), closure.sums[k], j_or_sz[k]);
  }

  DEVICE void march_top() {
    read_column<TOP>();
    this->await_medium();
    read_own_point();
    closure.start(stages.tables[TOP], terms.own, this->read_u(along_i.centre, -1));
    visit_up_to<CLOSURE_ZONE, TARGET, TOP, false>(CLOSURE_PLANES - REACH);
    clear_sums();
    visit_up_to<CLOSURE_ZONE, TARGET>(CLOSURE_PLANES);
    visit_up_to<OVERLAP_ZONE, TARGET>(min_int(CLOSURE_REACH, job.end));
    visit_up_to<OVERLAP_ZONE, TRAILING>(CLOSURE_REACH);
    write_closure<TOP>();
  }

  DEVICE void march_bottom() {
    read_column<BOTTOM>();
    closure = {};
    visit_up_to<OVERLAP_ZONE, LEADING, BOTTOM>(job.first);
    visit_up_to<OVERLAP_ZONE, TARGET, BOTTOM>(job.end - CLOSURE_PLANES);
    closure.template rotate<1>(); // since each of the six planes first rotates them back
    visit_up_to<CLOSURE_ZONE, TARGET, BOTTOM>(job.end - CLOSURE_PLANES + REACH);
    visit_up_to<CLOSURE_ZONE, TARGET, BOTTOM, false>(job.end);
    closure.template rotate<-1>();
    this->await_u(0);
    ClosureSums of_ghost;
    of_ghost.start(stages.tables[BOTTOM], terms.own, this->read_u(along_i.centre, 0));
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++)
      closure.sums[k] = vec_add(closure.sums[k], of_ghost.sums[k]);
    write_closure<BOTTOM>();
  }

  DEVICE void clear_sums() {
    UNROLL
    for (int d = 0; d < 5; d++) terms.sums[d] = vec_zero();
  }

  DEVICE void march_job() {
    Place p = place();
    sx = this->sx_at(p);
    sy = this->sy_at(p);
    writes = job.i + p.x < a.op.nx && job.j + p.y < a.op.ny;
    int centred_end = job.has_bottom() ? job.end - CLOSURE_REACH : job.end;
    if (job.has_top()) {
      march_top();
    } else {
      clear_sums();
      await_planes(0, REACH);
      visit_up_to<CENTRED_ZONE, LEADING>(min_int(job.first, centred_end));
    }
    if (n < centred_end) {
      UNROLL
      for (int d = 1; d < 5; d++) down[d] = this->read_u(along_i.centre, d - REACH - 1);
      visit_up_to<CENTRED_ZONE, TARGET>(centred_end);
    }
    if (job.has_bottom())
      march_bottom();
    else
      visit_up_to<CENTRED_ZONE, TRAILING>(job.end_of_sources);
  }

  DEVICE void march() {
    find_cells();
    this->advance();
    mbarrier_arrive_as_warp(&stages.exchanged);
    mbarrier_wait(&stages.exchanged, this->parity); // for the first source's stiffnesses
    ROLLED
    for (int round = 0; this->start_job(round); round++) march_job();
  }
};
