// The design for NVIDIA's chips: u and the coefficients are copied to shared memory a plane ahead,
// while the block computes. A loader of staged_loads.h makes the copies.
#pragma once

#include "kernels/gpu/staged_loads.h"

template <class T, class Loader> struct Staged : Block {
  using Shared = typename Loader::Shared;
  using Plane = typename Shared::Plane;
  struct Arguments : Loader::Arguments, WithTables<true> {};
  struct StagedColumn : Column {
    int cell;   // its place in a plane in shared memory
    int across; // the step of the horizontal derivative that its flux needs
    int skew;   // added to odd numbers of such steps
  };

  Shared &shared;
  Loader loader;
  Terms<T> terms;
  StagedColumn own, rim;
  Plane *planes[6];          // at offsets -2..3 from the source
  Vec column[CLOSURE_REACH]; // the own column's first planes, while a closure needs them
  double jacobian;           // of the target that this source completes

  DEVICE StagedColumn staged_column(Place p, bool across_j) const {
    constexpr int SKEW = Shared::SKEW;
    return {column_at(kept_inside(p)), p.x + REACH + (p.y + REACH) * Shared::PITCH + (p.y & SKEW),
            across_j ? Shared::PITCH : 1,
            !across_j ? 0
            : p.y & 1 ? -SKEW
                      : SKEW};
  }

  DEVICE void take_columns() {
    Place on_rim = rim_place<T>(threadIdx.x);
    own = staged_column(map_thread(terms, on_rim), true);
    rim = staged_column(on_rim, !terms.rim_along_q);
    UNROLL
    for (int d = 0; d < 6; d++) planes[d] = shared.ring + (d - REACH + Shared::RING) % Shared::RING;
  }

  // `parity` is any number that is even or odd as the plane's source is. Callers give as few
  // different ones as they can, so that the compiler works each shift out once.
  DEVICE Vec read_u(const Plane *plane, int cell, int parity) const {
    const double *u = plane->u + cell;
    return vec(u[loader.shift_of(*this, U, parity)],
               u[Shared::CELLS + loader.shift_of(*this, U + 1, parity)],
               u[2 * Shared::CELLS + loader.shift_of(*this, U + 2, parity)]);
  }

  DEVICE void read_line(Vec u[5], int cell, int n, int stride, int skew) const {
    UNROLL
    for (int d = 0; d < 5; d++)
      u[d] = read_u(planes[REACH], cell + (d - REACH) * stride + d % 2 * skew, n);
  }

  DEVICE void read_down(Vec u[5], int cell, int n) const {
    UNROLL
    for (int d = 0; d < 5; d++) u[d] = read_u(planes[d], cell, n + d % 2);
  }

  DEVICE const Vec *read_closure_planes(Vec u[CLOSURE_REACH], int cell) const {
    UNROLL
    for (int q = 0; q < CLOSURE_REACH; q++) u[q] = read_u(shared.ring + q, cell, q % 2);
    return u;
  }

  DEVICE Point read_point(const StagedColumn &c, int n) const {
    auto read = [&](int f) INLINED_LAMBDA {
      return shared.media[f][c.cell + loader.shift_of(*this, MU + f, n)];
    };
    return point_of<T>(medium_from<T>(read), c.sx, c.sy);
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
    if (ZONE != CLOSURE_ZONE) read_down(u, rim.cell, n);
    Vec dr =
        ZONE != CLOSURE_ZONE ? scaled_derivative(u) : closure_derivative(n, [&]() INLINED_LAMBDA {
          return read_closure_planes(u, rim.cell);
        });
    read_line(u, rim.cell, n, rim.across, rim.skew);
    return terms.rim_flux(u, dr);
  }

  // Asks for the coefficients of source n, the plane of u that it is the first to need, and J.
  template <Zone ZONE, Phase PHASE> DEVICE void request(int n) {
    int plane = n + REACH;
    bool is_new = PHASE != TRAILING && plane < segment.sources &&
                  (ZONE != CLOSURE_ZONE || plane >= CLOSURE_REACH);
    if (!T::HAS_METRIC) sz = *sz_of(n);
    loader.request(*this, n, plane, is_new, planes[5]);
    if (ZONE != CLOSURE_ZONE && T::HAS_METRIC)
      copy_async(&shared.jacobian[threadIdx.x], j_or_sz_of<T>(own.at, n - REACH));
  }

  template <Zone ZONE> DEVICE void advance_to(int n, bool may_be_target) {
    await_copies();
    loader.await(*this, n);
    if (ZONE != CLOSURE_ZONE && T::HAS_METRIC) jacobian = shared.jacobian[threadIdx.x];
    terms.own = read_point(own, n);
    if (may_be_target) terms.publish_stiffness(shared.exchanges[n & 1], read_point(rim, n));
    __syncthreads();
  }

  template <Zone ZONE, Phase PHASE> DEVICE void visit(ClosureSums &closure, int n) {
    Exchange<T> &exchange = shared.exchanges[n & 1];
    bool goes_on = PHASE != TRAILING || n + 1 < segment.sources;
    bool has_centred_targets = ZONE == CENTRED_ZONE || segment.sources > CLOSURE_REACH;
    if (ZONE != CENTRED_ZONE && !T::HAS_METRIC) loader.pin_indices(own.at, rim.at);
    if (goes_on) request<ZONE, PHASE>(n + 1);
    if (PHASE == TARGET && terms.on_rim) exchange.set_flux(terms.rim_cell, rim_flux<ZONE>(n));
    if (follows_target<PHASE>(n))
      terms.template add_last_source<ZONE>(shared.exchanges[(n - 1) & 1], n, closure.last());

    Vec along_p[5], along_q[5], down[5], dr;
    read_line(along_p, own.cell, n, 1, 0);
    read_line(along_q, own.cell, n, own.across, own.skew);
    Vec dp, dq;
    terms.template differentiate<PHASE>(exchange, along_p, along_q, dp, dq);
    Vec fr = vertical_flux(terms.own, dp, dq);

    if (ZONE == CLOSURE_ZONE) {
      dr = closure_derivative(n, [&]() INLINED_LAMBDA { return column; });
    } else if (PHASE != TRAILING || has_centred_targets) {
      read_down(down, own.cell, n);
      dr = scaled_derivative(down);
      terms.template scatter_centred<PHASE>(fr, down);
    }
    if (PHASE == TARGET) terms.publish_fluxes(exchange, dp, dq, dr);

    if (ZONE != CENTRED_ZONE)
      closure.add<ZONE, T::SPARSE>(tables,
                                   {n, vertical_stiffness(terms.own, STIFFNESS_UNIT), fr, column});
    if (ZONE == CLOSURE_ZONE && n >= CLOSURE_PLANES - REACH && has_centred_targets) {
      read_down(down, own.cell, n);
      terms.template scatter_centred<LEADING>(fr, down);
    }
    // sz is in the first cache, and staging one value for all threads would conflict.
    double j_or_sz = T::HAS_METRIC ? jacobian : *j_or_sz_of<T>(own.at, n - REACH);
    if (ZONE == CENTRED_ZONE && PHASE != LEADING && writes && n >= 2 * REACH)
      write_target<T>(own.at, n - REACH, terms.sums[0], j_or_sz);

    terms.template shift_sums<ZONE>();
    UNROLL
    for (int d = 0; d < 5; d++) planes[d] = planes[d + 1];
    planes[5] = planes[5] == shared.ring + Shared::RING - 1 ? shared.ring : planes[5] + 1;
    if (goes_on) advance_to<ZONE>(n + 1, PHASE != TRAILING);
  }

  // Gives u on the ghost plane.
  DEVICE Vec start(const Arguments &arguments) {
    if (!T::HAS_METRIC) sz = *sz_of(0);
    return loader.start(*this, arguments, segment.closed ? CLOSURE_REACH : REACH + 1);
  }

  DEVICE Vec read_ghost() const { return global_u(own.at - (segment.closed ? step : 0)); }

  // The ring will overwrite these planes.
  DEVICE void open_closure() { read_closure_planes(column, own.cell); }

  DEVICE void march(Vec ghost) {
    advance_to<CLOSURE_ZONE>(0, true);
    march_in_loops<T>(*this, ghost);
  }
};
