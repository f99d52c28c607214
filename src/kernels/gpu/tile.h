// Where a block's tile lies in the arrays, and which columns its threads take.
#pragma once

#include "kernels/gpu/closure.h"
#include "kernels/gpu/segment.h"
#include "kernels/gpu/writing.h"

// Each component has a pointer to the first point that the stencil can reach, so that an address is
// one multiply-add of an unsigned 32-bit index.
struct FusedArguments {
  Operands op;
  Part part;
  const double *u[3], *medium[JACOBIAN - MU], *jacobian;
  double *lu[3];
  unsigned first_point;
  int piece_length, first_tile_j;
  unsigned first_side : 2, has_resident_tables : 1; // the arguments have no byte to spare
};

// AMD's arguments have room for one side's tables, so unless those are resident each side is a
// launch of its own. The scalar cache feeds the tables in without using VGPRs. On NVIDIA both sides
// fit, but overflow the constant cache, so a block copies its own to shared memory.
template <bool AS_ON_NVIDIA> struct WithTables {
  static constexpr int SIDES = AS_ON_NVIDIA ? 2 : 1;
  static constexpr int COPIED_VALUES = AS_ON_NVIDIA ? sizeof(Tables) / sizeof(double) : 1;
  TableSource<Tables[SIDES]> tables;
};

struct Column {
  unsigned at; // its index on source 0
  double sx, sy;
};

struct Block {
  const FusedArguments &arrays;
  const Tables &tables;
  Segment segment;
  int i, j;      // the tile's corner
  unsigned step; // from one source to the next, modulo 2^32
  bool writes;   // whether the thread's own column is on the grid
  double sz;     // of the next source, on a Cartesian grid

  // On source 0, of the nearest point that is stored.
  DEVICE unsigned index_of(Place p) const {
    const Operands &op = arrays.op;
    return arrays.first_point + min_int(i + p.x, op.nx + 1) + min_int(j + p.y, op.ny + 1) * op.row +
           segment.origin * (unsigned)op.plane;
  }

  // A column past the grid's edge computes on whatever is near, but its lines must stay in the
  // arrays.
  DEVICE Place kept_inside(Place p) const {
    return {p.x, i + p.x >= arrays.op.nx ? min_int(p.y, arrays.op.ny - 1 - j) : p.y};
  }

  DEVICE Column column_at(Place p) const {
    const Operands &op = arrays.op;
    return {index_of(p), op.sx[min_int(i + p.x, op.nx + 1)], op.sy[min_int(j + p.y, op.ny + 1)]};
  }

  // Gives the thread's own place.
  template <class T> DEVICE Place map_thread(Terms<T> &terms, Place rim) {
    Place own = terms.map_thread(threadIdx.x, rim);
    writes = i + own.x < arrays.op.nx && j + own.y < arrays.op.ny;
    return own;
  }

  DEVICE const double *sz_of(int n) const {
    return in_global(arrays.op.sz) + (segment.origin + n * segment.direction);
  }

  template <class T> DEVICE Point point_of(Medium m, double sx, double sy) const {
    if (T::HAS_METRIC) return make_point(m, sx, sy, segment.direction);
    return cartesian_point(m.mu, m.lambda, vec(sx, sy, sz), 1 / sz, segment.direction);
  }

  template <Phase PHASE> DEVICE bool follows_target(int n) const {
    return PHASE == TARGET || (PHASE == TRAILING && is_target(segment, n - 1));
  }

  // The rest is for the designs that address global memory by a column's index.
  DEVICE Vec global_u(unsigned at) const {
    return vec(argument_in_global(arrays.u[0])[at], argument_in_global(arrays.u[1])[at],
               argument_in_global(arrays.u[2])[at]);
  }

  template <class T> DEVICE const double *j_or_sz_of(unsigned at, int n) const {
    if (!T::HAS_METRIC) return sz_of(max_int(n, 0));
    return argument_in_global(arrays.jacobian) + (at + max_int(n, 0) * step);
  }

  template <class T> DEVICE void write_target(unsigned at, int n, Vec sum, double j_or_sz) const {
    Vec change = change_for<T>(arrays.op, sum, j_or_sz);
    auto lu = [&](int c)
                  INLINED_LAMBDA { return argument_in_global(arrays.lu[c]) + (at + n * step); };
    if (T::STEPS) {
      unsigned from_first_point = at + n * step - arrays.first_point;
      change = stepped(&arrays.op.step, load_step_inputs(&arrays.op, from_first_point), change);
    }
    write_lu(T::STEPS ? SW4CK_ASSIGN : arrays.op.update, lu(0), lu(1), lu(2), change);
  }

  template <class T> DEVICE void write_closure(unsigned at, const ClosureSums &closure) const {
    if (!writes) return;
    double j_or_sz[CLOSURE_PLANES];
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) j_or_sz[k] = *j_or_sz_of<T>(at, k);
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) write_target<T>(at, k, closure.sums[k], j_or_sz[k]);
  }
};

// Gives the source after the last.
template <Zone ZONE, Phase PHASE, class Design>
DEVICE int visit_sources(Design &design, ClosureSums &closure, int n, int end) {
  ROLLED
  for (; n < end; n++) design.template visit<ZONE, PHASE>(closure, n);
  return n;
}

// The loops of a march, for a design that visits every source with the same code.
template <class T, class Design> DEVICE void march_in_loops(Design &design, Vec ghost) {
  const Segment &segment = design.segment;
  ClosureSums closure;
  if (segment.closed) {
    design.open_closure();
    closure.start(design.tables, design.terms.own, ghost);
    int n = visit_sources<CLOSURE_ZONE, TARGET>(design, closure, 0, CLOSURE_PLANES);
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++)
      prefetch(design.template j_or_sz_of<T>(design.own.at, k));
    n = visit_sources<OVERLAP_ZONE, TARGET>(design, closure, n,
                                            min_int(CLOSURE_REACH, segment.sources - REACH));
    visit_sources<OVERLAP_ZONE, TRAILING>(design, closure, n, CLOSURE_REACH);
    design.template write_closure<T>(design.own.at, closure);
  }
  int n = wave_uniform(segment.closed ? CLOSURE_REACH : 0);
  n = visit_sources<CENTRED_ZONE, LEADING>(design, closure, n, REACH);
  n = visit_sources<CENTRED_ZONE, TARGET>(design, closure, n, segment.sources - REACH);
  visit_sources<CENTRED_ZONE, TRAILING>(design, closure, n, segment.sources);
}
