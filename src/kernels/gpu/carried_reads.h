// Reads::CARRIED, for chips with a small cache, 64 KB of LDS and no asynchronous copies. A block
// fetches each value once, into registers, a plane before it is needed.
//
// A thread carries its own column of u in registers, and a column of the halo in a ring in shared
// memory. Only the source plane is shared between threads. Every thread makes every load, so that
// the compiler can count them and wait for one batch while the next is under way.
#pragma once

#include "kernels/gpu/fused_tile.h"

// The tile's corner on source n. With that in scalar registers, a load needs no vector arithmetic.
template <class T> DEVICE ptrdiff_t corner_on(const March<T> &m, int n) {
  return m.carried.corner + opaque(n) * m.carried.step;
}

// Three components from their first, since a pointer to each would take too many scalar registers.
DEVICE Vec fetch_vec(const double *first, ptrdiff_t component, unsigned bytes) {
  first = in_global(first);
  const double *second = in_global(first + component);
  return vec(*address_in(first, 0, bytes), *address_in(second, 0, bytes),
             *address_in(second, component, bytes));
}

template <class T> DEVICE Vec fetch_u(const March<T> &m, unsigned bytes, int n) {
  return fetch_vec(m.arrays.u[0] + corner_on(m, n), m.arrays.op.component, bytes);
}

template <class T> DEVICE void fetch_medium(const March<T> &m, Column &c, int n) {
  settle_address(c.at);
  const double *const *medium = m.arrays.medium;
  const double *metric = T::HAS_METRIC ? in_global(medium[METRIC - MU] + corner_on(m, n)) : nullptr;
  double mu = *address_in(medium[0], corner_on(m, n), c.at),
         lambda = *address_in(medium[LAMBDA - MU], corner_on(m, n), c.at);
  if (!T::HAS_METRIC) {
    c.incoming = Medium{mu, lambda};
    return;
  }
  double m1 = *address_in(metric, 0, c.at);
  Vec rest = fetch_vec(metric + m.arrays.op.component, m.arrays.op.component, c.at);
  c.incoming = Medium{mu, lambda, m1, rest.x, rest.y, rest.z};
}

template <class T> DEVICE void fetch_plane(March<T> &m, int n, bool wanted) {
  m.carried.own_incoming = m.carried.halo_incoming =
      vec_zero(); // so that the last ones are not kept
  if (!wanted) return;
  settle_address(m.own.at);
  settle_address(m.rim.at);
  m.carried.own_incoming = fetch_u(m, m.own.at, n);
  m.carried.halo_incoming = fetch_u(m, m.rim.at, n);
}

template <class T> DEVICE Target fetch_target(March<T> &m, int n) {
  settle_address(m.own.at);
  Target target = {T::HAS_METRIC ? *address_in(m.arrays.jacobian, corner_on(m, n), m.own.at)
                                 : *sz_of(m, n),
                   vec_zero()};
  // An assignment reads J or mu again in lu's place, which keeps the count of loads the same.
  bool assigns = m.arrays.op.update == SW4CK_ASSIGN;
  const double *stand_in = T::HAS_METRIC ? m.arrays.jacobian : m.arrays.medium[0];
  if (!CACHE_CAN_ADD)
    target.old = fetch_vec((assigns ? stand_in : m.arrays.lu[0]) + corner_on(m, n),
                           assigns ? 0 : m.arrays.op.component, m.own.at);
  end_of_part();
  return target;
}

// All threads wait, and not only those that use the values. The compiler would otherwise wait again
// wherever it reuses their registers.
template <class T> DEVICE void await_medium(Medium &m) {
  if (T::HAS_METRIC) {
    settle(m.m4);
    settle(m.m3);
    settle(m.m2);
    settle(m.m1);
  }
  settle(m.lambda);
  settle(m.mu);
}
DEVICE void await_target(Target &target) {
  settle(target.old.z);
  settle(target.old.y);
  settle(target.old.x);
  settle(target.jacobian);
}

template <class T> DEVICE double *ring_place(const March<T> &m, int n) {
  return m.shared.halo_ring[(unsigned)n % CLOSURE_REACH] + m.thread;
}

template <class T> DEVICE Vec halo_u(const March<T> &m, int n) {
  return load_vec(ring_place(m, n), T::HALO);
}

template <class T> DEVICE bool on_halo(const March<T> &m) { return m.thread < T::HALO; }

template <class T>
DEVICE void fetch_first_planes(Vec planes[CLOSURE_REACH], March<T> &m, unsigned &bytes) {
  UNROLL
  for (int q = 0; q < CLOSURE_REACH; q++) {
    planes[q] = vec_zero();
    if (q > REACH && !m.segment.closed) continue;
    settle_address(bytes);
    planes[q] = fetch_u(m, bytes, q);
    end_of_part();
  }
}

// Gives the ghost plane's u.
template <class T> DEVICE Vec start_carrying(March<T> &m) {
  const Operands &op = m.arrays.op;
  m.carried.corner = opaque(offset_of(&op, m.i, m.j, REACH + m.segment.origin));
  m.carried.step = opaque(m.segment.direction * op.plane);
  fetch_medium(m, m.own, 0);
  fetch_medium(m, m.rim, 0);
  Vec ghost = fetch_u(m, m.own.at, -m.segment.closed);
  fetch_first_planes(m.column, m, m.own.at);
  if (on_halo(m)) {
    Vec halo[CLOSURE_REACH];
    fetch_first_planes(halo, m, m.rim.at);
    if (m.on_rim) m.shared.rim_stretch[m.thread] = {m.rim.sx, m.rim.sy};
    UNROLL
    for (int q = 0; q < CLOSURE_REACH; q++) store_vec(ring_place(m, q), T::HALO, halo[q]);
  }
  return ghost;
}

// Registers cannot be indexed, so this calls work(n) with n a constant, which must be in the range.
template <int FIRST, int END, class Work> DEVICE void with_constant(int n, Work work) {
  if (opaque(n + FIRST) == 2 * FIRST) {
    work(FIRST);
    end_of_branch<FIRST>();
  }
  if constexpr (FIRST + 1 < END) with_constant<FIRST + 1, END>(n, work);
}

// From the planes that a march starts with to the window round source n, which is a constant.
template <class T> DEVICE void open_window(March<T> &m, int n) {
  UNROLL
  for (int d = 0; d < 5; d++) {
    int q = n + d - REACH;
    if (q < CLOSURE_REACH) m.carried.window[d] = q < 0 ? vec_zero() : m.column[q];
  }
}

// Takes in plane n + 2, which has arrived, and shares plane n.
template <Zone ZONE, class T> DEVICE void commit_planes(March<T> &m, int n, bool has_incoming) {
  Vec *window = m.carried.window;
  double *plane = m.shared.ring[0].u;
  if (ZONE == CLOSURE_ZONE) {
    with_constant<0, CLOSURE_PLANES + 1>(
        n, [&](int q) INLINED_LAMBDA { store_vec(plane + m.own.cell, T::CELLS, m.column[q]); });
  } else {
    UNROLL
    for (int d = 0; d < 4; d++) window[d] = window[d + 1];
    store_vec(plane + m.own.cell, T::CELLS, window[REACH]);
  }
  window[4] = m.carried.own_incoming;
  if (!on_halo(m)) return;
  store_vec(plane + m.rim.cell, T::CELLS, halo_u(m, n));
  if (has_incoming) store_vec(ring_place(m, n + REACH), T::HALO, m.carried.halo_incoming);
}
