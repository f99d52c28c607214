// The staged design's shared memory, and the two ways to fill it: cp.async and TMA.
//
// A loader's request(march, n, first, count, to) asks for the coefficients of source n, and for
// `count` planes of u from source `first`, which go to `to`. Its await(march, n) completes that.
#pragma once

#include "kernels/gpu/hopper.h"
#include "kernels/gpu/tile.h"
#include <initializer_list>

template <class T, int SKEW_> struct Staging {
  static constexpr int SKEW = SKEW_, PITCH = T::COLUMNS + 2 * SKEW;
  static constexpr int CELLS = (PITCH * T::ROWS + 15) / 16 * 16; // TMA's boxes start on 128 bytes
  static constexpr int RING = CLOSURE_REACH + 1; // a closure's planes, and one more on its way
  struct Plane {
    double u[3 * CELLS];
  } ring[RING];
  double media[T::MEDIA][CELLS], jacobian[T::THREADS];
  Exchange<T> exchanges[2]; // for even and odd sources, so that one barrier a plane is enough
  alignas(16) double tables[WithTables<true>::COPIED_VALUES];
  Mbarrier mbarrier;
};

template <class T> struct AsyncLoader {
  using Shared = Staging<T, 0>;
  using Arguments = FusedArguments;
  static constexpr int COPIES = (Shared::CELLS + T::THREADS - 1) / T::THREADS;
  unsigned sources[COPIES]; // of the cells of u that the thread copies

  DEVICE int shift_of(const Block &, int, int) const { return 0; }

  // A thread copies just the coefficients that it will read, so those need no barrier.
  template <class March>
  DEVICE void request(March &m, int n, int first, int count, typename Shared::Plane *to) const {
    auto request_medium = [&](const auto &column) INLINED_LAMBDA {
      UNROLL
      for (int f = 0; f < T::MEDIA; f++)
        copy_async(&m.shared.media[f][column.cell], m.arrays.medium[f] + (column.at + n * m.step));
    };
    request_medium(m.own);
    if (m.terms.on_rim && is_target(m.segment, n)) request_medium(m.rim);
    ROLLED
    for (int p = 0; p < count; p++) {
      UNROLL
      for (int copy = 0; copy < COPIES; copy++) {
        int cell = copy * T::THREADS + threadIdx.x;
        if (copy == COPIES - 1 && cell >= Shared::CELLS) break;
        UNROLL
        for (int c = 0; c < 3; c++)
          copy_async(to[p].u + c * Shared::CELLS + cell,
                     m.arrays.u[c] + (sources[copy] + (first + p) * m.step));
      }
    }
  }

  template <class... Indices> DEVICE void pin_indices(Indices &...more) {
    pin_index(more..., sources[0], sources[COPIES - 1]);
  }

  DEVICE void await(const Block &, int) const {} // the march awaits every cp.async

  template <class March> DEVICE Vec start(March &m, const Arguments &, int planes) {
    m.take_columns();
    UNROLL
    for (int copy = 0; copy < COPIES; copy++) {
      unsigned cell = copy * T::THREADS + threadIdx.x;
      sources[copy] =
          m.index_of({(int)(cell % Shared::PITCH) - REACH, (int)(cell / Shared::PITCH) - REACH});
    }
    request(m, 0, 0, planes, m.shared.ring);
    return m.read_ghost();
  }
};

// TMA fetches from multiples of 16 bytes only, which every other row of odd length misses. With
// SKEW, the map's row stride is one short, so that each odd row of a box comes from one place
// earlier; and where the first row is the one that misses, the whole box does. Values land that
// much further right.
template <class T, int SKEW> struct TmaLoader {
  using Shared = Staging<T, SKEW>;
  static_assert(T::THREADS % 32 == 0, "A tile that TMA fills must have whole warps.");
  static_assert(
      T::WIDTH % 2 == 0 && (SKEW ? T::HEIGHT % 2 : T::COLUMNS * T::ROWS % 16) == 0,
      "TMA cannot fill this tile: its width must be even, and (width + 4) * (height + 4) a "
      "multiple of 16, or for skewed reads its height even.");

  static TensorShape shape_of(const Operands &op, const double *corner, uint32_t components) {
    constexpr uint64_t BYTES = sizeof(double), PITCH = Shared::PITCH;
    uint64_t row = op.row, plane = op.plane, component = op.component, halo = 2UL * REACH;
    if (!SKEW)
      return {corner,
              {op.nx + halo, op.ny + halo, op.nz + halo, components},
              {BYTES * row, BYTES * plane, BYTES * component},
              {PITCH, T::ROWS, 1, components}};
    // The whole array as pairs of rows, of which a box may start in either.
    uint64_t values =
        (components - 1) * component + offset_of(&op, op.nx + 3, op.ny + 3, op.nz + 3);
    uint64_t width = 2 * row + PITCH, pairs = (values - row - width) / (2 * row) + 1;
    return {corner - is_misaligned(corner),
            {width, 2, pairs, 1},
            {BYTES * (row - 1), BYTES * 2 * row, BYTES * 2 * row},
            {PITCH, 2, T::ROWS / 2, 1}};
  }

  struct Arguments : FusedArguments {
    int plane_rows, component_rows;
    int misaligned; // a bit for each of u and medium that starts between two multiples of 16 bytes
    TensorMap u_map, mu_map, lambda_map, metric_map;

    // Completes the arguments. Gives why TMA cannot load these arrays, or NULL.
    const char *map_tensors(int generation) {
      plane_rows = (int)(op.plane / op.row);
      component_rows = (int)(op.component / op.row);
      misaligned = 0;
      for (int c = 0; c < 3; c++) misaligned |= is_misaligned(u[c]) << c;
      for (int f = 0; f < T::MEDIA; f++) misaligned |= is_misaligned(medium[f]) << (MU + f);
      if (const char *why = tma_obstacle(generation, op.component * sizeof(double))) return why;
      if (!SKEW && (misaligned || op.row % 2))
        return "it needs rows that start on multiples of 16 bytes";
      // Skewed boxes must end some rows before the arrays do, which a closure's planes always do.
      if (SKEW && !(op.row % 2 && op.closed[BOTTOM] && op.component / op.row < 1 << 28))
        return "it is for rows of odd length, with a bottom closure";
      // cuda.h asks that a stride cover the dimension before it, which a skewed map's does not.
      if (SKEW && generation > HOPPER)
        return "its tensor maps overlap, which only Hopper is known to take";
      bool is_refused =
          map_tensor(&u_map, shape_of(op, u[0], 3)) ||
          map_tensor(&mu_map, shape_of(op, medium[0], 1)) ||
          map_tensor(&lambda_map, shape_of(op, medium[LAMBDA - MU], 1)) ||
          (T::HAS_METRIC && map_tensor(&metric_map, shape_of(op, medium[METRIC - MU], 4)));
      return is_refused ? "the driver refuses its tensor maps" : nullptr;
    }
  };

  const Arguments *maps;
  int warp;

  // `field` counts through u and the medium. Every other component of an array has the same shift.
  DEVICE int shift_of(const Block &b, int field, int parity) const {
    if (field == U + 2 || field >= METRIC + 2) field -= 2;
    return SKEW & ((maps->misaligned >> field) + (b.segment.origin + parity) * b.step);
  }

  // All COUNT components of the array whose first is `field`.
  template <int COUNT, class March>
  DEVICE void load(March &m, double *to, const TensorMap &map, int field, int n) const {
    int k = REACH + m.segment.origin + n * m.segment.direction;
    if (!SKEW) tma_load(to, &map, m.i, m.j, k, &m.shared.mbarrier);
    UNROLL
    for (int c = 0; c < COUNT * SKEW; c++) {
      unsigned row = c * maps->component_rows + k * maps->plane_rows + m.j;
      int i = m.i + (row & 1) * maps->op.row + (maps->misaligned >> field & 1);
      tma_load(to + c * Shared::CELLS, &map, i & ~1, 0, row / 2, &m.shared.mbarrier);
    }
  }

  // One thread of the last warp, which has no rim to work on, does this. Where the two conditions
  // are joined, nvcc does not see that it is one thread, and puts a loop round each load.
  template <class Work> DEVICE void on_one_thread(Work work) const {
    if (warp != T::THREADS / 32 - 1) return;
    if (is_elected()) work();
  }

  template <class March>
  DEVICE void request(March &m, int n, int first, int count, typename Shared::Plane *to) const {
    on_one_thread([&]() INLINED_LAMBDA {
      load<1>(m, m.shared.media[0], maps->mu_map, MU, n);
      load<1>(m, m.shared.media[LAMBDA - MU], maps->lambda_map, LAMBDA, n);
      if constexpr (T::HAS_METRIC)
        load<4>(m, m.shared.media[METRIC - MU], maps->metric_map, METRIC, n);
      mbarrier_arrive(&m.shared.mbarrier,
                      (T::MEDIA + count * 3) * Shared::PITCH * T::ROWS * sizeof(double));
      ROLLED
      for (int p = 0; p < count; p++) load<3>(m, to[p].u, maps->u_map, U, first + p);
    });
  }

  template <class... Indices> DEVICE void pin_indices(Indices &...) {} // it has registers to spare

  template <class March> DEVICE void await(March &m, int n) const {
    mbarrier_wait(&m.shared.mbarrier, n);
  }

  // The first loads are under way while the threads work out their columns.
  template <class March> DEVICE Vec start(March &m, const Arguments &arguments, int planes) {
    maps = &arguments;
    warp = warp_uniform(threadIdx.x / 32);
    on_one_thread([&]() INLINED_LAMBDA { mbarrier_init(&m.shared.mbarrier, 1); });
    __syncthreads();
    request(m, 0, 0, planes, m.shared.ring);
    m.take_columns();
    Vec ghost = m.read_ghost();
    issue_loads();
    return ghost;
  }
};
