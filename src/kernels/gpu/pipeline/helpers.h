// The four warps that help those with the columns. They give the rim's fluxes, and all stiffnesses
// a source ahead. Two have the strips beside the tile, and bring what targets need to L2. Two have
// the strips ALONG_Q, above and below it, and start the loads.
#pragma once

#include "kernels/gpu/pipeline/loads.h"

template <class T, bool ALONG_Q> struct Helper : Cursor<T> {
  using Cursor<T>::a, Cursor<T>::stages, Cursor<T>::job, Cursor<T>::n;
  static_assert(T::RIM == HELPERS && T::THREADS == 2 * HELPERS);
  static constexpr int HALF = T::HEIGHT / 2;

  unsigned thread;
  Terms<T> terms;
  Place own, rim; // it gives the stiffnesses of `own`, and of the column HALF rows further
  Line across;    // the rim
  double rim_sx, rim_sy, own_sx, own_sy[2];
  typename Stages<T>::Stretch stretch;
  Vec slopes[CLOSURE_PLANES]; // Dr u of the rim on a closure's planes, from its boundary
  int awaited;                // the last plane of u that is known to have landed

  DEVICE void take_columns() {
    rim = rim_place<T>(thread);
    // A half warp has four rows of the strips beside the tile. These four share no bank.
    if (T::SKEWED && !ALONG_Q) rim.y = rim.y % 4 * 4 + rim.y / 4;
    own = terms.map_thread(thread, rim);
    terms.on_rim = true;
    terms.rim_along_q = ALONG_Q;
    across = this->line_at(rim, !ALONG_Q);
  }

  DEVICE bool start_job(unsigned round) {
    if (!Cursor<T>::start_job(round)) return false;
    if (!ALONG_Q && round % JOB_BATCH == 0) stages.plan_jobs(a, round + JOB_BATCH, thread);
    awaited = n - 1;
    rim_sx = this->sx_at(rim);
    rim_sy = this->sy_at(rim);
    own_sx = this->sx_at(own);
    own_sy[0] = this->sy_at(own);
    own_sy[1] = this->sy_at({own.x, own.y + HALF});
    return true;
  }

  DEVICE void publish_stiffness() {
    Exchange<T> &exchange = this->exchange();
    if (!T::HAS_METRIC) {
      stretch = {a.op.sz[n], 1 / a.op.sz[n]};
      if (thread == 0) stages.stretch[this->parity] = stretch;
    }
    this->await_medium();
    if (!job.is_target(n)) return;
    int cell = this->cell_of(own);
    Point further = this->read_point(cell + HALF / T::BOXES * T::PITCH, own_sx, own_sy[1], stretch);
    terms.own = this->read_point(cell, own_sx, own_sy[0], stretch);
    terms.publish_stiffness(exchange, this->read_point(across.centre, rim_sx, rim_sy, stretch));
    exchange.set_stiffness(terms.p_cell + HALF * T::COLUMNS, terms.q_cell + HALF * T::WIDTH,
                           further);
  }

  DEVICE void await_planes_up_to(int plane) {
    ROLLED
    while (awaited < plane) this->await_u(++awaited - n);
  }

  // On the first of a closure's planes that the march comes to.
  DEVICE void find_slopes(bool is_top) {
    const Closure &closure = stages.tables[is_top ? TOP : BOTTOM].closure;
    await_planes_up_to(n + (is_top ? CLOSURE_REACH : CLOSURE_PLANES) - 1);
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) slopes[k] = vec_zero();
    ROLLED
    for (int q = 0; q < CLOSURE_REACH; q++) {
      Vec u = this->read_u(across.centre, is_top ? q : CLOSURE_PLANES - 1 - q);
      UNROLL
      for (int k = 0; k < CLOSURE_PLANES; k++)
        slopes[k] = vec_mad(closure.first[k][q], u, slopes[k]);
    }
  }

  DEVICE void publish_flux() {
    bool in_top = n < job.first_source + CLOSURE_PLANES && job.has_top();
    int depth = in_top ? n : job.has_bottom() ? job.end - 1 - n : CLOSURE_PLANES;
    Vec u[5], dr;
    if (depth < CLOSURE_PLANES) {
      if (depth == (in_top ? 0 : CLOSURE_PLANES - 1)) find_slopes(in_top);
      dr = slopes[0];
      with_constant<1, CLOSURE_PLANES>(depth, [&](int k) INLINED_LAMBDA { dr = slopes[k]; });
    } else {
      await_planes_up_to(n + REACH);
      this->read_down(u, across.centre);
      dr = scaled_derivative(u);
    }
    this->read_line(u, across);
    Point point = this->read_point(across.centre, rim_sx, rim_sy, stretch);
    terms.rim = ALONG_Q ? swap_directions(point) : point;
    this->exchange().set_flux(terms.rim_cell, terms.rim_flux(u, dr));
  }

  // A thread takes a row of the tile. Without this, a closure's six planes would all come from
  // memory at its end, on every SM at once.
  DEVICE void prefetch_target() const {
    int j = job.j + thread % T::HEIGHT, further = min_int(T::WIDTH / 2, a.op.nx - 1 - job.i);
    unsigned at = job.i + min_int(j, a.op.ny - 1) * a.op.row + n * (unsigned)a.op.plane;
    ROLLED
    for (int input = thread / T::HEIGHT; input < a.target_input_count; input += 2 * REACH) {
      prefetch(a.target_inputs[input] + at);
      prefetch(a.target_inputs[input] + (at + further));
    }
  }

  // The first plane of u that is still needed. The last job's ghost plane, which comes just before
  // this job's own, is read after its last exchange.
  DEVICE int oldest_plane() const {
    if (n == job.first_source) return n - 2;
    if (job.has_top() && n < 2 * REACH) return min_int(n, REACH);
    return job.has_bottom() && n >= job.end - 2 * REACH ? n : n - REACH;
  }

  // Each turn gives one source's fluxes and the next one's stiffnesses. The first has no source
  // yet.
  DEVICE void help(bool loads_u) {
    take_columns();
    Loader<T> loader = {.loads_u = loads_u, .room = loads_u ? T::U_SLOTS - 1 : T::MEDIUM_SLOTS};
    int oldest = 0; // as oldest_plane() last gave it
    job = {.end_of_sources = 1};
    ROLLED
    for (unsigned round = 0;;) {
      bool had_source = round > 0;
      if (ALONG_Q) loader.fill_ring(a, stages);
      if (job.is_target(n)) {
        if (!ALONG_Q) prefetch_target();
        publish_flux();
      }
      this->advance();
      if (n == job.end_of_sources) {
        int before_ghost = n - oldest;
        if (!start_job(round++)) return mbarrier_arrive_as_warp(&stages.exchanged);
        oldest = n - 2 - before_ghost; // as the new job numbers its planes
      }
      publish_stiffness();
      mbarrier_arrive_as_warp(&stages.exchanged);
      if (had_source) loader.room += loads_u ? oldest_plane() - oldest : 1;
      oldest = oldest_plane();
      mbarrier_wait(&stages.exchanged, this->parity);
    }
  }
};
