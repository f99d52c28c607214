// How a block of the fused kernel gets u and the coefficients: all that differs between Reads.
#pragma once

#include "kernels/gpu/carried_reads.h"

DEVICE Vec read_global(const double *const (&array)[3], unsigned at) {
  return vec(argument_in_global(array[0])[at], argument_in_global(array[1])[at],
             argument_in_global(array[2])[at]);
}

// Skewed rows: the engine fetches from multiples of 16 bytes only, which every other row of odd
// length misses. Given a row stride one short, it fetches each odd row of a box from one place
// earlier; and where the first row is the one that misses, the whole box starts one place earlier.
// Values land that much further right. `field` counts through u and the medium.
// Every other component of an array has the same shift, and so has every other plane; callers name
// the first such plane, so that the compiler works each shift out once.
template <class T> DEVICE int box_shift(const March<T> &m, int field, int n) {
  if (field == U + 2 || field >= METRIC + 2) field -= 2;
  return T::SKEW & ((m.arrays.misaligned >> field) + (m.segment.origin + n) * m.step);
}

// u at `shift` from a column, on source n, which is staged in `plane`
template <class T>
DEVICE Vec read_u(const March<T> &m, const Column &c, int shift, int n,
                  const typename T::Plane *plane) {
  if (T::READS == READS_CACHED) return read_global(m.arrays.u, c.at + shift + n * m.step);
  const double *u = plane->u + c.cell + shift;
  return vec(u[box_shift(m, U, n)], u[T::CELLS + box_shift(m, U + 1, n)],
             u[2 * T::CELLS + box_shift(m, U + 2, n)]);
}

template <class T> DEVICE void read_along_i(Vec u[5], const March<T> &m, const Column &c, int n) {
  UNROLL
  for (int d = 0; d < 5; d++) u[d] = read_u(m, c, d - REACH, n, m.ring[REACH]);
}

template <class T> DEVICE void read_across(Vec u[5], const March<T> &m, const Column &c, int n) {
  UNROLL
  for (int d = 0; d < 5; d++)
    u[d] = read_u(m, c, (d - REACH) * c.across + d % 2 * c.skew, n, m.ring[REACH]);
}

template <class T> DEVICE void read_down(Vec u[5], const March<T> &m, const Column &c, int n) {
  UNROLL
  for (int d = 0; d < 5; d++)
    if (T::CARRIED)
      u[d] = &c == &m.own ? m.carried.window[d] : halo_u(m, n + d - REACH);
    else
      u[d] = read_u(m, c, 0,
                    T::IN_SHARED || d == REACH ? n + d % 2 : clamp_source(m.segment, n + d - REACH),
                    m.ring[d]);
}

template <class T>
DEVICE void read_closure_planes(Vec u[CLOSURE_REACH], const March<T> &m, const Column &c) {
  UNROLL
  for (int q = 0; q < CLOSURE_REACH; q++)
    u[q] = T::CARRIED ? halo_u(m, q) : read_u(m, c, 0, T::IN_SHARED ? q % 2 : q, m.shared.ring + q);
}

template <class T> DEVICE Point point_from(const March<T> &m, Medium medium, double sx, double sy) {
  if (T::HAS_METRIC) return make_point(medium, sx, sy, m.segment.direction);
  return cartesian_point(medium.mu, medium.lambda, vec(sx, sy, m.incoming_sz), 1 / m.incoming_sz,
                         m.segment.direction);
}

template <class T> DEVICE Point read_point(const March<T> &m, const Column &c, int n) {
  if constexpr (T::CARRIED) {
    Stretching s =
        &c == &m.own ? Stretching{c.sx, c.sy} : m.shared.rim_stretch[min_int(m.thread, T::RIM)];
    return point_from(m, c.incoming, s.sx, s.sy);
  } else {
    double v[MEDIUM_COMPONENTS] = {};
    UNROLL
    for (int f = 0; f < T::MEDIA; f++)
      v[f] =
          T::IN_SHARED
              ? m.shared.media[f][c.cell + box_shift(m, MU + f, n)]
              : argument_in_global(m.arrays.medium[f])[c.at + clamp_source(m.segment, n) * m.step];
    return point_from(m, Medium{v[0], v[1], v[2], v[3], v[4], v[5]}, c.sx, c.sy);
  }
}

template <class T> DEVICE const double *jacobian_of(const March<T> &m, int n) {
  if (!T::HAS_METRIC) return sz_of(m, max_int(n, 0));
  return argument_in_global(m.arrays.jacobian) + (m.own.at + max_int(n, 0) * m.step);
}

template <class T> DEVICE double *lu_of(const March<T> &m, int component, int n) {
  if (T::CARRIED)
    return address_in(in_global(m.arrays.lu[0] + corner_on(m, n)),
                      component * m.arrays.op.component, m.own.at);
  return argument_in_global(m.arrays.lu[component]) + (m.own.at + n * m.step);
}

// All COUNT components of the array whose first is `field`.
template <int COUNT, class T>
DEVICE void request_fields(March<T> &m, double *to, const TensorMap &map, int field, int n) {
  int k = REACH + m.segment.origin + n * m.segment.direction;
  if (!T::SKEW) request_box(to, &map, m.i, m.j, k, &m.shared.arrivals);
  UNROLL
  for (int c = 0; c < COUNT * T::SKEW; c++) {
    unsigned row = c * m.arrays.component_rows + k * m.arrays.plane_rows + m.j;
    int i = m.i + (row & 1) * m.arrays.op.row + (m.arrays.misaligned >> field & 1);
    request_box(to + c * T::CELLS, &map, i & ~1, 0, row / 2, &m.shared.arrivals);
  }
}

template <class T> DEVICE void request_plane(March<T> &m, int n, typename T::Plane *to) {
  if constexpr (T::BY_ENGINE) {
    request_fields<3>(m, to->u, m.arrays.u_map, U, n);
  } else {
    UNROLL
    for (int copy = 0; copy < T::COPIES; copy++) {
      int cell = copy * T::THREADS + threadIdx.x;
      if (copy == T::COPIES - 1 && cell >= T::CELLS) break;
      UNROLL
      for (int c = 0; c < 3; c++)
        copy_async(to->u + c * T::CELLS + cell, m.arrays.u[c] + (m.copy_from[copy] + n * m.step));
    }
  }
}

// Threads copy just the coefficients that they will read, so these need no barrier.
template <class T> DEVICE void request_column(March<T> &m, const Column &c, int n) {
  UNROLL
  for (int f = 0; f < T::MEDIA; f++)
    copy_async(&m.shared.media[f][c.cell], m.arrays.medium[f] + (c.at + n * m.step));
}

// One thread of the last warp, which has no rim to work on, does this. Where the two conditions are
// joined, nvcc does not see that it is one thread, and puts a loop round each request.
template <class T, class Work> DEVICE void on_requesting_thread(const March<T> &m, Work work) {
  if (m.warp != T::THREADS / 32 - 1) return;
  if (leads_warp()) work();
}

// Asks for the coefficients of source n, and for `planes` planes of u from
// source `first`, which go to `to`.
template <class T>
DEVICE void request_source(March<T> &m, int n, int first, int planes, typename T::Plane *to) {
  auto request_planes = [&]() INLINED_LAMBDA {
    ROLLED
    for (int p = 0; p < planes; p++) request_plane(m, first + p, to + p);
  };
  if constexpr (T::BY_ENGINE) {
    on_requesting_thread(m, [&]() INLINED_LAMBDA {
      request_fields<1>(m, m.shared.media[0], m.arrays.mu_map, MU, n);
      request_fields<1>(m, m.shared.media[LAMBDA - MU], m.arrays.lambda_map, LAMBDA, n);
      if constexpr (T::HAS_METRIC)
        request_fields<4>(m, m.shared.media[METRIC - MU], m.arrays.metric_map, METRIC, n);
      announce_bytes(&m.shared.arrivals,
                     (T::MEDIA + planes * 3) * T::PITCH * T::ROWS * sizeof(double));
      request_planes();
    });
  } else if (T::IN_SHARED) {
    request_column(m, m.own, n);
    if (m.on_rim && is_target(m.segment, n)) request_column(m, m.rim, n);
    request_planes();
  }
}

template <class T> DEVICE void request_jacobian(March<T> &m, int n) {
  if (T::IN_SHARED && !T::READS_SZ_LATE)
    copy_async(&m.shared.jacobian[threadIdx.x], jacobian_of(m, n));
}

template <class T> DEVICE double read_jacobian(const March<T> &m, int n) {
  return T::IN_SHARED ? m.shared.jacobian[threadIdx.x] : *jacobian_of(m, n);
}

// Gives the ghost plane's u. The engine's first requests need no roles, and are under way while
// those are worked out.
template <class T> DEVICE Vec start_march(March<T> &m) {
  if (!T::HAS_METRIC) m.incoming_sz = *sz_of(m, 0);
  if constexpr (T::CARRIED) {
    assign_roles(m);
    return start_carrying(m);
  }
  if constexpr (T::BY_ENGINE) {
    m.warp = warp_uniform(threadIdx.x / 32);
    on_requesting_thread(m, [&]() INLINED_LAMBDA { init_arrivals(&m.shared.arrivals); });
    __syncthreads();
  }
  if (!T::BY_ENGINE) assign_roles(m);
  request_source(m, 0, 0, m.segment.closed ? CLOSURE_REACH : REACH + 1, m.shared.ring);
  if (T::BY_ENGINE) assign_roles(m);
  Vec ghost = read_global(m.arrays.u, m.own.at - (m.segment.closed ? m.step : 0));
  if (T::BY_ENGINE) issue_loads();
  return ghost;
}

template <class T> DEVICE void await_source(March<T> &m, int n) {
  if (T::IN_SHARED) await_copies();
  if constexpr (T::BY_ENGINE) await_boxes(&m.shared.arrivals, n);
}
