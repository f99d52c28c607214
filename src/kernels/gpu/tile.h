// Where a block's tile lies in the arrays, and which columns its threads take.
#pragma once

#include "kernels/gpu/closure.h"
#include "kernels/gpu/segment.h"

// Each component has a pointer to the first point that the stencil can reach, so that an address is
// one multiply-add of an unsigned 32-bit index.
struct FusedArguments {
  Operands op;
  Part part;
  const double *u[3], *medium[JACOBIAN - MU], *jacobian;
  double *lu[3];
  unsigned first_point;
  int piece_length, first_side, first_tile_j;
};

// Closure tables travel as arguments, which need no device memory. On AMD those have 4 KB, so each
// side is a launch of its own, and the scalar cache feeds the tables in without using VGPRs. On
// NVIDIA both sides fit, but overflow the constant cache, so a block copies its own to shared
// memory.
template <bool AS_ON_NVIDIA> struct WithTables {
  static constexpr int SIDES = AS_ON_NVIDIA ? 2 : 1;
  static constexpr int COPIED_VALUES = AS_ON_NVIDIA ? sizeof(Tables) / sizeof(double) : 1;
  Tables tables[SIDES];
};

struct Place {
  int x, y; // from the tile's corner
};

struct Column {
  unsigned at; // its index on source 0
  double sx, sy;
};

// Threads take the rim's columns in order: the two strips beside the tile, then those above and
// below it. If there are `corners`, the next threads take those. The rest repeat their own columns.
template <class T> DEVICE Place rim_place(unsigned thread, int corners = 0) {
  auto outside = [](int n, int size)
                     INLINED_LAMBDA { return n + (n < REACH ? -REACH : size - REACH); };
  if (thread < T::P_RIM)
    return {outside(thread % (2 * REACH), T::WIDTH), (int)(thread / (2 * REACH))};
  if (thread < T::RIM)
    return {(int)((thread - T::P_RIM) % T::WIDTH),
            outside((thread - T::P_RIM) / T::WIDTH, T::HEIGHT)};
  if (thread - T::RIM >= (unsigned)corners)
    return {(int)(thread % T::WIDTH), (int)(thread / T::WIDTH)};
  return {outside(thread % (2 * REACH), T::WIDTH),
          outside((thread - T::RIM) / (2 * REACH), T::HEIGHT)};
}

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
    Place own = {(int)(threadIdx.x % T::WIDTH), (int)(threadIdx.x / T::WIDTH)};
    auto p_cell = [](Place p) INLINED_LAMBDA { return p.x + REACH + p.y * T::COLUMNS; };
    auto q_cell = [](Place p)
                      INLINED_LAMBDA { return T::P_CELLS + p.x + (p.y + REACH) * T::WIDTH; };
    writes = i + own.x < arrays.op.nx && j + own.y < arrays.op.ny;
    terms.on_rim = threadIdx.x < T::RIM;
    terms.rim_along_q = threadIdx.x >= T::P_RIM;
    terms.p_cell = p_cell(own);
    terms.q_cell = q_cell(own);
    terms.rim_cell = terms.rim_along_q ? q_cell(rim) : p_cell(rim);
    terms.own.geometry = terms.rim.geometry = T::GEOMETRY;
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

  // What a target's finished sum does to lu. A reciprocal takes less than a division on a GPU.
  template <class T> DEVICE Vec change_for(Vec sum, double j_or_sz) const {
    Epilogue epilogue = epilogue_of(&arrays.op, T::GEOMETRY, T::HAS_METRIC ? 1 : 1 / SUM_UNIT);
    return change_of_lu(epilogue, T::GEOMETRY, T::HAS_METRIC ? SUM_UNIT * j_or_sz : j_or_sz, sum);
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
    Vec change = change_for<T>(sum, j_or_sz);
    auto lu = [&](int c)
                  INLINED_LAMBDA { return argument_in_global(arrays.lu[c]) + (at + n * step); };
    write_lu(arrays.op.update, lu(0), lu(1), lu(2), change);
  }

  template <class T> DEVICE void write_closure(unsigned at, const ClosureSums &closure) const {
    if (!writes) return;
    double j_or_sz[CLOSURE_PLANES];
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) j_or_sz[k] = *j_or_sz_of<T>(at, k);
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) write_target<T>(at, k, closure.sums[k], j_or_sz[k]);
  }

  // AMD's atomic additions are not safe on every kind of memory, so there it is a load and a store.
  static DEVICE void write_lu(sw4ck_update update, double *x, double *y, double *z, Vec change) {
    if (update == SW4CK_ASSIGN) return update_lu(update, LOADS_FIRST, x, y, z, change, 1);
    add_in_cache(x, change.x);
    add_in_cache(y, change.y);
    add_in_cache(z, change.z);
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
