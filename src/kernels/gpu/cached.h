// The plainest design, for any GPU: every read of u and the coefficients is a load from global
// memory, through the cache. Only the exchange is in shared memory.
#pragma once

#include "kernels/gpu/tile.h"

template <class T> struct Cached : Block {
  struct Arguments : FusedArguments, WithTables<IS_NVIDIA> {};
  struct Shared {
    Exchange<T> exchanges[2]; // for even and odd sources, so that one barrier a plane is enough
    alignas(16) double tables[Arguments::COPIED_VALUES];
  };
  struct CachedColumn : Column {
    int across; // the step of the horizontal derivative that its flux needs
  };

  Shared &shared;
  Terms<T> terms;
  CachedColumn own, rim;
  double j_or_sz; // of the target that this source completes

  DEVICE CachedColumn cached_column(Place place, bool across_j) const {
    place = kept_inside(place);
    return {column_at(place), !across_j ? 1 : j + place.y < arrays.op.ny ? arrays.op.row : 0};
  }

  DEVICE void read_line(Vec u[5], const Column &c, int n, int stride) const {
    UNROLL
    for (int d = 0; d < 5; d++) u[d] = global_u(c.at + (d - REACH) * stride + n * step);
  }

  DEVICE void read_down(Vec u[5], const Column &c, int n) const {
    UNROLL
    for (int d = 0; d < 5; d++)
      u[d] = global_u(c.at + (d == REACH ? n : clamp_source(segment, n + d - REACH)) * step);
  }

  DEVICE void read_closure_planes(Vec u[CLOSURE_REACH], const Column &c) const {
    UNROLL
    for (int q = 0; q < CLOSURE_REACH; q++) u[q] = global_u(c.at + q * step);
  }

  DEVICE Point read_point(const Column &c, int n) const {
    auto read = [&](int f) INLINED_LAMBDA {
      return argument_in_global(arrays.medium[f])[c.at + clamp_source(segment, n) * step];
    };
    return point_of<T>(medium_from<T>(read), c.sx, c.sy);
  }

  template <Zone ZONE> DEVICE void advance_to(int n, bool may_be_target) {
    if (ZONE != CLOSURE_ZONE) j_or_sz = *j_or_sz_of<T>(own.at, n - REACH);
    terms.own = read_point(own, n);
    if (may_be_target) terms.publish_stiffness(shared.exchanges[n & 1], read_point(rim, n));
    shared_memory_barrier();
  }

  template <Zone ZONE> DEVICE Vec rim_flux(int n) const {
    Vec u[CLOSURE_REACH];
    ZONE == CLOSURE_ZONE ? read_closure_planes(u, rim) : read_down(u, rim, n);
    Vec dr = ZONE == CLOSURE_ZONE ? table_row(tables.closure.first[n], u) : scaled_derivative(u);
    read_line(u, rim, n, rim.across);
    return terms.rim_flux(u, dr);
  }

  // The parts stand in the order that needs the fewest registers, and fences keep them so on AMD.
  template <Zone ZONE, Phase PHASE> DEVICE void visit(ClosureSums &closure, int n) {
    Exchange<T> &exchange = shared.exchanges[n & 1];
    bool goes_on = PHASE != TRAILING || n + 1 < segment.sources;
    bool has_centred_targets = ZONE == CENTRED_ZONE || segment.sources > CLOSURE_REACH;
    if (goes_on && !T::HAS_METRIC) sz = *sz_of(n + 1);
    pin_register(own.at, rim.at);
    if (ZONE != CENTRED_ZONE) pin_index(own.at, rim.at); // a closure leaves no registers to spare
    if (PHASE == TARGET && terms.on_rim) exchange.set_flux(terms.rim_cell, rim_flux<ZONE>(n));
    schedule_barrier();
    if (follows_target<PHASE>(n))
      pin_and_fence(
          terms.template add_last_source<ZONE>(shared.exchanges[(n - 1) & 1], n, closure.last()));

    Vec along_p[5], along_q[5], down[5], column[CLOSURE_REACH], dr;
    read_line(along_p, own, n, 1);
    read_line(along_q, own, n, own.across);
    Vec dp, dq;
    terms.template differentiate<PHASE>(exchange, along_p, along_q, dp, dq);
    Vec fr = vertical_flux(terms.own, dp, dq);
    pin_and_fence(terms.second_differences, dp, dq, fr);

    if (ZONE == CLOSURE_ZONE) {
      read_closure_planes(column, own);
      dr = table_row(tables.closure.first[n], column);
    } else if (PHASE != TRAILING || has_centred_targets) {
      read_down(down, own, n);
      dr = scaled_derivative(down);
      terms.template scatter_centred<PHASE>(fr, down);
    }
    if (PHASE == TARGET) terms.publish_fluxes(exchange, dp, dq, dr);
    schedule_barrier();

    if (ZONE == OVERLAP_ZONE) read_closure_planes(column, own);
    if (ZONE != CENTRED_ZONE)
      closure.add<ZONE, T::SPARSE>(tables,
                                   {n, vertical_stiffness(terms.own, STIFFNESS_UNIT), fr, column});
    if (ZONE == CLOSURE_ZONE && n >= CLOSURE_PLANES - REACH && has_centred_targets) {
      read_down(down, own, n);
      terms.template scatter_centred<LEADING>(fr, down);
    }
    if (ZONE == CENTRED_ZONE && PHASE != LEADING && writes && n >= 2 * REACH)
      write_target<T>(own.at, n - REACH, terms.sums[0], j_or_sz);
    schedule_barrier();
    terms.template shift_sums<ZONE>();
    if (goes_on) advance_to<ZONE>(n + 1, PHASE != TRAILING);
  }

  // Gives u on the ghost plane.
  DEVICE Vec start(const Arguments &) {
    pin_register(step); // frees the SGPRs that its multiples would take
    if (!T::HAS_METRIC) sz = *sz_of(0);
    Place on_rim = rim_place<T>(threadIdx.x);
    own = cached_column(map_thread(terms, on_rim), true);
    rim = cached_column(on_rim, !terms.rim_along_q);
    return global_u(own.at - (segment.closed ? step : 0));
  }

  DEVICE void open_closure() {}

  DEVICE void march(Vec ghost) {
    advance_to<CLOSURE_ZONE>(0, true);
    march_in_loops<T>(*this, ghost);
  }
};
