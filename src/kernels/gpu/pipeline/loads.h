// The pipeline's loads by TMA: the tensor maps, and the warps that keep the rings full.
#pragma once

#include "kernels/gpu/pipeline/stages.h"

POINTWISE int first_field_of(int array) { return array == U_ARRAY ? U : array + MU - MU_ARRAY; }
POINTWISE int components_in(int array) {
  return array == U_ARRAY ? 3 : array == METRIC_ARRAY ? 4 : 1;
}

// Of an array from its first stored point. Skewed, it is every other row from `first_row`, through
// all planes and components.
template <class T>
TensorShape shape_of(const Operands &op, const double *corner, uint32_t components, int first_row) {
  constexpr uint64_t BYTES = sizeof(double), HALO = 2UL * REACH;
  constexpr int L2_BYTES = 128;
  uint64_t row = op.row, plane = op.plane, component = op.component;
  if (!T::SKEWED)
    return {corner,
            {op.nx + HALO, op.ny + HALO, op.nz + HALO, components},
            {BYTES * row, BYTES * plane, BYTES * component},
            {T::PITCH, T::BOX_ROWS, 1, components},
            L2_BYTES};
  uint64_t rows = ((components - 1) * component + (op.nz + HALO - 1) * plane) / row + op.ny + HALO;
  const double *first = corner + first_row * row;
  return {first - is_misaligned(first),
          {op.nx + HALO + is_misaligned(first), (rows - first_row + 1) / 2, 1, 1},
          {BYTES * 2 * row, BYTES * 2 * row * rows, BYTES * 2 * row * rows},
          {T::PITCH, T::BOX_ROWS, 1, 1},
          L2_BYTES};
}

// Gives why TMA cannot load the arrays of a.op, or NULL.
template <class T> const char *map_arrays(PipelineArguments &a) {
  constexpr int USED = T::HAS_METRIC ? ARRAYS : METRIC_ARRAY;
  const Operands &op = a.op;
  const double *corners[] = {op.u, op.mu, op.lambda, op.metric};
  a.plane_rows = (int)(op.plane / op.row);
  a.component_rows = (int)(op.component / op.row);
  a.misaligned = 0;
  for (int array = 0; array < USED; array++) {
    corners[array] -= offset_of(&op, REACH, REACH, REACH);
    for (int c = 0; c < components_in(array); c++)
      a.misaligned |= is_misaligned(corners[array] + c * op.component)
                      << (first_field_of(array) + c);
  }
  if (!T::SKEWED && (a.misaligned || op.row % 2))
    return "it needs rows that start on multiples of 16 bytes";
  if (T::SKEWED && op.component / op.row >= 1 << 28) return "one component has 2^28 rows or more";
  for (int array = 0; array < USED; array++)
    for (int box = 0; box < T::BOXES; box++)
      if (map_tensor(&a.maps[array][box],
                     shape_of<T>(op, corners[array], components_in(array), box)))
        return "the driver refuses its tensor maps";
  return nullptr;
}

// One warp loads u, and another the coefficients. Each runs as far ahead as its ring has room.
template <class T> struct Loader {
  bool loads_u;
  int room; // in the ring
  int round = 0, slot = 0;
  int k = 0, end = 0; // the planes of its job that are still to come
  Job job;

  DEVICE void load_array(const PipelineArguments &a, int array, double *to, Mbarrier *landed) {
    if (!T::SKEWED) tma_load(to, &a.maps[array][0], job.i, job.j, k + REACH, landed);
    ROLLED
    for (int c = 0; T::SKEWED && c < components_in(array); c++, to += T::CELLS) {
      unsigned row = c * a.component_rows + (k + REACH) * a.plane_rows + job.j;
      int shift = ((a.misaligned >> first_field_of(array)) + row * a.op.row) & 1;
      // Odd rows land one further right than even ones, if rows have an odd length.
      int odd_i = job.i - 2 * (shift & a.op.row);
      tma_load(to, &a.maps[array][row & 1], job.i, row / 2, 0, landed);
      tma_load(to + T::BOX_CELLS, &a.maps[array][~row & 1], odd_i, (row + 1) / 2, 0, landed);
    }
  }

  DEVICE void load_plane(const PipelineArguments &a, Stages<T> &stages) {
    constexpr int FIELD_BYTES = sizeof(double) * T::BOXES * T::BOX_ROWS * T::PITCH;
    Mbarrier *landed = &stages.landed[loads_u ? slot : T::U_SLOTS + slot];
    // Without a closure, a ghost plane only takes its place in the ring.
    bool is_unused = k < job.first - REACH || k >= job.end + REACH;
    mbarrier_arrive(landed, is_unused ? 0 : FIELD_BYTES * (loads_u ? 3 : T::MEDIA));
    if (is_unused) return;
    if (loads_u) return load_array(a, U_ARRAY, stages.u[slot][0], landed);
    UNROLL
    for (int array = MU_ARRAY; array < (T::HAS_METRIC ? ARRAYS : METRIC_ARRAY); array++)
      load_array(a, array, stages.medium[slot][array - MU_ARRAY], landed);
  }

  DEVICE void fill_ring(const PipelineArguments &a, Stages<T> &stages) {
    ROLLED
    for (; room > 0; room--, k++) {
      if (k == end) {
        job = stages.job_of(round);
        if (!job.exists()) return;
        round++;
        k = job.first_source - loads_u;
        end = job.end_of_sources + loads_u;
      }
      if (is_elected()) load_plane(a, stages);
      slot = slot + 1 == (loads_u ? T::U_SLOTS : T::MEDIUM_SLOTS) ? 0 : slot + 1;
    }
  }
};
