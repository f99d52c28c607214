// The design for NVIDIA's chips before and after Hopper: cp.async copies u and the coefficients to
// shared memory a plane ahead, while the block computes.
#pragma once

#include "kernels/gpu/tile.h"

template <class T> struct Staged : Block {
  static constexpr int CELLS = T::COLUMNS * T::ROWS, COPIES = (CELLS + T::THREADS - 1) / T::THREADS;
  static constexpr int RING = CLOSURE_REACH + 1; // a closure's planes, and one more on its way
  struct Arguments : FusedArguments, WithTables<true> {};
  struct Plane {
    double u[3 * CELLS];
  };
  struct Shared {
    Plane ring[RING];
    double media[T::MEDIA][CELLS], jacobian[T::THREADS];
    Exchange<T> exchanges[2]; // for even and odd sources, so that one barrier a plane is enough
    alignas(16) double tables[Arguments::COPIED_VALUES];
  };
  struct StagedColumn : Column {
    int cell, across; // in a plane: its place, and the step along the line of its flux
  };

  Shared &shared;
  Terms<T> terms;
  StagedColumn own, rim;
  unsigned copied[COPIES];   // the indices of the cells of u that the thread copies
  Plane *planes[6];          // at offsets -2..3 from the source
  Vec column[CLOSURE_REACH]; // the own column's first planes, while a closure needs them
  double jacobian;           // of the target that this source completes

  DEVICE void read_line(Vec u[5], const StagedColumn &c, int stride) const {
    UNROLL
    for (int d = 0; d < 5; d++)
      u[d] = load_vec(planes[REACH]->u + c.cell + (d - REACH) * stride, CELLS);
  }

  DEVICE void read_down(Vec u[5], const StagedColumn &c) const {
    UNROLL
    for (int d = 0; d < 5; d++) u[d] = load_vec(planes[d]->u + c.cell, CELLS);
  }

  DEVICE const Vec *read_closure_planes(Vec u[CLOSURE_REACH], const StagedColumn &c) const {
    load_column(u, shared.ring[0].u + c.cell, 3 * CELLS, CELLS);
    return u;
  }

  DEVICE Point read_point(const StagedColumn &c) const {
    return point_of<T>(
        medium_from<T>([&](int f) INLINED_LAMBDA { return shared.media[f][c.cell]; }), c.sx, c.sy);
  }

  // Dr u on closure plane n. Each plane's code calls read() itself, and so loads only what it uses.
  template <class Read> DEVICE Vec closure_derivative(int n, Read read) const {
    if (!T::SPARSE) return table_row(tables.closure.first[n], read());
    Vec dr = vec_zero();
    with_constant<0, CLOSURE_PLANES>(n, [&](int k) INLINED_LAMBDA {
      dr = table_part(tables.closure.first[n], sparse_slope(k), read());
    });
    return dr;
  }

  template <Zone ZONE> DEVICE Vec rim_flux(int n) const {
    Vec u[CLOSURE_REACH];
    auto read = [&]() INLINED_LAMBDA { return read_closure_planes(u, rim); };
    if (ZONE != CLOSURE_ZONE) read_down(u, rim);
    Vec dr = ZONE == CLOSURE_ZONE ? closure_derivative(n, read) : scaled_derivative(u);
    read_line(u, rim, rim.across);
    return terms.rim_flux(u, dr);
  }

  // A thread copies just the coefficients that it will read, so those need no barrier.
  DEVICE void request_medium(int n) {
    auto request = [&](const StagedColumn &c) INLINED_LAMBDA {
      UNROLL
      for (int f = 0; f < T::MEDIA; f++)
        copy_async(&shared.media[f][c.cell], arrays.medium[f] + (c.at + n * step));
    };
    if (!T::HAS_METRIC) sz = *sz_of(n);
    request(own);
    if (terms.on_rim && is_target(segment, n)) request(rim);
  }

  DEVICE void request_plane(int n, Plane *to) const {
    UNROLL
    for (int copy = 0; copy < COPIES; copy++) {
      int cell = copy * T::THREADS + threadIdx.x;
      if (copy == COPIES - 1 && cell >= CELLS) break;
      UNROLL
      for (int c = 0; c < 3; c++)
        copy_async(to->u + c * CELLS + cell, arrays.u[c] + (copied[copy] + n * step));
    }
  }

  // Asks for the coefficients of source n, the plane of u that it is the first to need, and J.
  template <Zone ZONE, Phase PHASE> DEVICE void request(int n) {
    int plane = n + REACH;
    request_medium(n);
    if (PHASE != TRAILING && plane < segment.sources &&
        (ZONE != CLOSURE_ZONE || plane >= CLOSURE_REACH))
      request_plane(plane, planes[5]);
    if (ZONE != CLOSURE_ZONE && T::HAS_METRIC)
      copy_async(&shared.jacobian[threadIdx.x], j_or_sz_of<T>(own.at, n - REACH));
  }

  template <Zone ZONE> DEVICE void advance_to(int n, bool may_be_target) {
    await_copies();
    if (ZONE != CLOSURE_ZONE && T::HAS_METRIC) jacobian = shared.jacobian[threadIdx.x];
    terms.own = read_point(own);
    if (may_be_target) terms.publish_stiffness(shared.exchanges[n & 1], read_point(rim));
    __syncthreads();
  }

  template <Zone ZONE, Phase PHASE> DEVICE void visit(ClosureSums &closure, int n) {
    Exchange<T> &exchange = shared.exchanges[n & 1];
    bool goes_on = PHASE != TRAILING || n + 1 < segment.sources;
    bool has_centred_targets = ZONE == CENTRED_ZONE || segment.sources > CLOSURE_REACH;
    if (ZONE != CENTRED_ZONE) // beside a closure's sums there are no registers to spare
      pin_index(own.at, rim.at, copied[0], copied[COPIES - 1]);
    if (goes_on) request<ZONE, PHASE>(n + 1);
    if (PHASE == TARGET && terms.on_rim) exchange.set_flux(terms.rim_cell, rim_flux<ZONE>(n));
    if (follows_target<PHASE>(n))
      terms.template add_last_source<ZONE>(shared.exchanges[(n - 1) & 1], n, closure.last());

    Vec along_p[5], along_q[5], down[5], dr;
    read_line(along_p, own, 1);
    read_line(along_q, own, T::COLUMNS);
    Vec dp, dq;
    terms.template differentiate<PHASE>(exchange, along_p, along_q, dp, dq);
    Vec fr = vertical_flux(terms.own, dp, dq);

    if (ZONE == CLOSURE_ZONE) {
      dr = closure_derivative(n, [&]() INLINED_LAMBDA { return column; });
    } else if (PHASE != TRAILING || has_centred_targets) {
      read_down(down, own);
      dr = scaled_derivative(down);
      terms.template scatter_centred<PHASE>(fr, down);
    }
    if (PHASE == TARGET) terms.publish_fluxes(exchange, dp, dq, dr);

    if (ZONE != CENTRED_ZONE)
      closure.add<ZONE, T::SPARSE>(tables,
                                   {n, vertical_stiffness(terms.own, STIFFNESS_UNIT), fr, column});
    if (ZONE == CLOSURE_ZONE && n >= CLOSURE_PLANES - REACH && has_centred_targets) {
      read_down(down, own);
      terms.template scatter_centred<LEADING>(fr, down);
    }
    // sz is in the first cache, and staging one value for all threads would conflict.
    double j_or_sz = T::HAS_METRIC ? jacobian : *j_or_sz_of<T>(own.at, n - REACH);
    if (ZONE == CENTRED_ZONE && PHASE != LEADING && writes && n >= 2 * REACH)
      write_target<T>(own.at, n - REACH, terms.sums[0], j_or_sz);

    terms.template shift_sums<ZONE>();
    UNROLL
    for (int d = 0; d < 5; d++) planes[d] = planes[d + 1];
    planes[5] = planes[5] == shared.ring + RING - 1 ? shared.ring : planes[5] + 1;
    if (goes_on) advance_to<ZONE>(n + 1, PHASE != TRAILING);
  }

  DEVICE StagedColumn staged_column(Place p, bool across_j) const {
    return {column_at(kept_inside(p)), cell_in_plane<T>(p), across_j ? T::COLUMNS : 1};
  }

  // Gives u on the ghost plane.
  DEVICE Vec start() {
    Place on_rim = rim_place<T>(threadIdx.x);
    own = staged_column(map_thread(terms, on_rim), true);
    rim = staged_column(on_rim, !terms.rim_along_q);
    UNROLL
    for (int d = 0; d < 6; d++) planes[d] = shared.ring + (d - REACH + RING) % RING;
    UNROLL
    for (int copy = 0; copy < COPIES; copy++) {
      unsigned cell = copy * T::THREADS + threadIdx.x;
      copied[copy] = index_of({(int)(cell % T::COLUMNS) - REACH, (int)(cell / T::COLUMNS) - REACH});
    }
    request_medium(0);
    ROLLED
    for (int n = 0; n < (segment.closed ? CLOSURE_REACH : REACH + 1); n++)
      request_plane(n, shared.ring + n);
    return global_u(own.at - (segment.closed ? step : 0));
  }

  // The ring will overwrite these planes.
  DEVICE void open_closure() { read_closure_planes(column, own); }

  DEVICE void march(Vec ghost) {
    advance_to<CLOSURE_ZONE>(0, true);
    march_in_loops<T>(*this, ghost);
  }
};
