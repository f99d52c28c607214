// The shapes of the fused kernel that are compiled, and their launch.
#include "kernels/gpu/fused_kernel.h"
#include <initializer_list>

// X(width, height, reads, blocks a compute unit that the compiler must leave room for, form)
// A form is a suffix of the name: none, _sparse, _cartesian or _cartesian_sparse.
#define BOTH_TABLES(X, ...) X(__VA_ARGS__, _sparse) X(__VA_ARGS__, )
#define BOTH_CARTESIAN(X, ...) X(__VA_ARGS__, _cartesian_sparse) X(__VA_ARGS__, _cartesian)
#define ALL_FORMS(X, ...) BOTH_TABLES(X, __VA_ARGS__) BOTH_CARTESIAN(X, __VA_ARGS__)

// clang-format off
#ifdef HAS_TENSOR_COPY
#define TENSOR_SHAPES(X)                                                                           \
  ALL_FORMS(X, 16, 8, tensor, 2) X(32, 8, tensor, 1, ) X(8, 16, tensor, 2, )                       \
  ALL_FORMS(X, 16, 8, skewed, 2)
#else
#define TENSOR_SHAPES(X)
#endif
#ifdef __HIP__
#define PLATFORM_SHAPES(X) ALL_FORMS(X, 16, 16, carried, 1)
#define PLATFORM_STUDY_SHAPES(X)
#else
// The staged ones are past AMD's 64 KB of LDS. nvcc spills a few values of the carried one.
#define PLATFORM_SHAPES(X)                                                                         \
  BOTH_TABLES(X, 16, 8, staged, 2) X(16, 16, staged, 1, )  
#define PLATFORM_STUDY_SHAPES(X) X(16, 8, carried, 2, )
#endif
#define PORTABLE_SHAPES(X)                                                                         \
  X(16, 16, cached, 1, ) X(32, 8, cached, 1, ) X(16, 8, cached, 2, ) X(16, 8, cached, 2, _cartesian)
// For studies: one that is short of registers, and the only staged one that fits AMD's LDS.
#define STUDY_SHAPES(X) X(16, 8, cached, 3, ) X(8, 8, staged, 1, ) PLATFORM_STUDY_SHAPES(X)
// clang-format on

namespace {

[[maybe_unused]] constexpr Reads cached = READS_CACHED, staged = READS_STAGED,
                                 carried = READS_CARRIED, tensor = READS_TENSOR,
                                 skewed = READS_SKEWED;
template <int W, int H, Reads R> using Shaped = Tile<W, H, R, CURVILINEAR, false>;
template <int W, int H, Reads R> using Shaped_sparse = Tile<W, H, R, CURVILINEAR, true>;
template <int W, int H, Reads R> using Shaped_cartesian = Tile<W, H, R, CARTESIAN, false>;
template <int W, int H, Reads R> using Shaped_cartesian_sparse = Tile<W, H, R, CARTESIAN, true>;
template <class T> using Function = void (*)(typename T::Arguments);

ptrdiff_t first_point(const Operands &op) { return offset_of(&op, REACH, REACH, REACH); }

bool is_misaligned(const double *value) { return (uintptr_t)value % 16 != 0; }

bool rows_are_aligned(const Operands &op) {
  for (const double *array : {op.u, op.mu, op.lambda, op.metric})
    if (is_misaligned(array)) return false;
  return op.row % 2 == 0;
}

template <class T>
TensorShape shape_of(const Operands &op, const double *corner, uint32_t components) {
  constexpr uint64_t BYTES = sizeof(double);
  uint64_t row = op.row, plane = op.plane, component = op.component, halo = 2UL * REACH;
  if (!T::SKEW)
    return {corner,
            {op.nx + halo, op.ny + halo, op.nz + halo, components},
            {BYTES * row, BYTES * plane, BYTES * component},
            {T::PITCH, T::ROWS, 1, components}};
  // The whole array as pairs of rows, of which a box may start in either.
  uint64_t values = (components - 1) * component + offset_of(&op, op.nx + 3, op.ny + 3, op.nz + 3);
  uint64_t width = 2 * row + T::PITCH, pairs = (values - row - width) / (2 * row) + 1;
  return {corner - is_misaligned(corner),
          {width, 2, pairs, 1},
          {BYTES * (row - 1), BYTES * 2 * row, BYTES * 2 * row},
          {T::PITCH, 2, T::ROWS / 2, 1}};
}

template <class T> hipError_t describe_arrays(typename T::Arguments &a, const Operands &op) {
  ptrdiff_t first = first_point(op);
  a.op = op;
  a.first_point = first;
  a.jacobian = T::HAS_METRIC ? op.jacobian - first : nullptr;
  a.medium[0] = op.mu - first;
  a.medium[LAMBDA - MU] = op.lambda - first;
  for (int c = 0; c < T::MEDIA - (METRIC - MU); c++)
    a.medium[METRIC - MU + c] = op.metric + c * op.component - first;
  for (int c = 0; c < 3; c++) {
    a.u[c] = op.u + c * op.component - first;
    a.lu[c] = op.lu + c * op.component - first;
  }
  if constexpr (T::BY_ENGINE) {
    a.plane_rows = (int)(op.plane / op.row);
    a.component_rows = (int)(op.component / op.row);
    a.misaligned = 0;
    for (int c = 0; c < 3; c++) a.misaligned |= is_misaligned(a.u[c]) << c;
    for (int f = 0; f < T::MEDIA; f++) a.misaligned |= is_misaligned(a.medium[f]) << (MU + f);
    RETURN_ON_ERROR(map_tensor(&a.u_map, shape_of<T>(op, a.u[0], 3)));
    RETURN_ON_ERROR(map_tensor(&a.mu_map, shape_of<T>(op, a.medium[0], 1)));
    RETURN_ON_ERROR(map_tensor(&a.lambda_map, shape_of<T>(op, a.medium[LAMBDA - MU], 1)));
    if (T::HAS_METRIC)
      RETURN_ON_ERROR(map_tensor(&a.metric_map, shape_of<T>(op, a.medium[METRIC - MU], 4)));
  }
  return hipSuccess;
}

template <class T> const char *tensor_obstacle(const Operands &op, int generation) {
  constexpr int HOPPER = 90;
  constexpr size_t LEAST_SAFE_BYTES = 128 << 10;
  if (generation < HOPPER) return "it needs a device and a build for sm_90 or later";
  if (!T::SKEW && !rows_are_aligned(op)) return "it needs rows that start on multiples of 16 bytes";
  // Skewed boxes must end some rows before the arrays do, which a closure's planes always do.
  if (T::SKEW && !(op.row % 2 && op.closed[BOTTOM] && op.component / op.row < 1 << 28))
    return "it is for rows of odd length, with a bottom closure";
  // cuda.h asks that a stride cover the dimension before it, which a skewed map's does not.
  if (T::SKEW && generation > HOPPER)
    return "its tensor maps overlap, which only Hopper is known to take";
  // CUTLASS's changelog for 4.3.4 has this fault of drivers up to CUDA 13.1.
  if (generation > HOPPER && op.component * sizeof(double) < LEAST_SAFE_BYTES)
    return "drivers for this chip may mishandle tensor maps of arrays under 128 KB";
  typename T::Arguments arguments;
  return describe_arrays<T>(arguments, op) == hipSuccess ? nullptr
                                                         : "the driver refuses its tensor maps";
}

template <class T, Function<T> KERNEL> const char *obstacle(const Operands *op) {
  int device, most_shared;
  hipFuncAttributes attributes;
  hipError_t error = hipFuncGetAttributes(&attributes, (const void *)KERNEL);
  if (error == hipSuccess) error = hipGetDevice(&device);
  if (error == hipSuccess)
    error = hipDeviceGetAttribute(&most_shared, hipDeviceAttributeMaxSharedMemoryPerBlock, device);
  if (error != hipSuccess) return hipGetErrorString(error);
  if (sizeof(typename T::Shared) > (size_t)most_shared)
    return "it needs more shared memory than the device has";
  if (T::CARRIED && (size_t)op->row > UINT32_MAX / sizeof(double) / T::ROWS)
    return "a tile's rows span more than 4 GB";
  if (!T::CARRIED && op->component > UINT32_MAX) return "one component has more than 2^32 values";
  if constexpr (T::BY_ENGINE) return tensor_obstacle<T>(*op, tensor_copy_generation(attributes));
  return nullptr;
}

void rotate_tables(Tables &tables, Closure closure) {
  scale_closure(&closure);
  tables.closure = closure;
  for (int m = 0; m < CLOSURE_PLANES; m++)
    for (int slot = 0; slot < CLOSURE_PLANES; slot++) {
      int k = (slot + m + 1) % CLOSURE_PLANES;
      tables.flux_weights[m][slot] = flux_weight(&closure, k, m);
      for (int q = 0; q < CLOSURE_REACH; q++)
        tables.closure.second[m][slot][q] = closure.second[m][k][q];
    }
}

template <class T, Function<T> KERNEL, int BLOCKS>
hipError_t launch_fused(const Application *application) {
  constexpr int SHARED_BYTES = sizeof(typename T::Shared), MOST_TILES_J = 65535;
  const Operands &op = *application->op;
  int device, units;
  RETURN_ON_ERROR(allow_shared_bytes((const void *)KERNEL, SHARED_BYTES));
  RETURN_ON_ERROR(hipGetDevice(&device));
  RETURN_ON_ERROR(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));

  typename T::Arguments a;
#ifndef HAS_TENSOR_COPY
  static_assert(T::SIDES > 1 || sizeof a <= 4096, "The arguments pass their limit of 4 KB.");
#endif
  RETURN_ON_ERROR(describe_arrays<T>(a, op));
  a.part = application->part;
  int tiles_i = ceil_div(op.nx, T::WIDTH), tiles_j = ceil_div(op.ny, T::HEIGHT);
  a.piece_length = best_piece_length(&op, (long)tiles_i * tiles_j * T::SIDES, (long)units * BLOCKS);
  for (a.first_side = TOP; a.first_side <= BOTTOM; a.first_side += T::SIDES) {
    for (int slot = 0; slot < T::SIDES; slot++)
      rotate_tables(a.tables[slot], application->closures[a.first_side + slot]);
    for (a.first_tile_j = 0; a.first_tile_j < tiles_j; a.first_tile_j += MOST_TILES_J) {
      dim3 grid(tiles_i * T::SIDES, min_int(tiles_j - a.first_tile_j, MOST_TILES_J),
                ceil_div(planes_of_longer_side(&op), a.piece_length));
      RETURN_ON_ERROR(launch(KERNEL, grid, dim3(T::THREADS), SHARED_BYTES,
                             (hipStream_t)application->stream, a));
    }
  }
  return hipSuccess;
}

// Without the copy engine, deep grids gain more from a smaller rim than from a second block.
template <class T, int BLOCKS> bool suits(const Operands *op) {
  constexpr int DEEP = 64;
  return T::READS != READS_STAGED || BLOCKS == 1 || op->nz < DEEP || !T::HAS_METRIC;
}

template <class T, Function<T> KERNEL, int BLOCKS>
constexpr Kernel entry(const char *name, bool is_for_study) {
  auto launch = [](const Application *a) { return error_text(launch_fused<T, KERNEL, BLOCKS>(a)); };
  return {.variant = "fused",
          .geometry = T::GEOMETRY,
          .skips_zeros = T::SPARSE,
          .on_gpu = true,
          .shape = {.width = T::WIDTH,
                    .height = T::HEIGHT,
                    .threads = T::THREADS,
                    .reads = T::READS,
                    .min_blocks = BLOCKS,
                    .shared_bytes = sizeof(typename T::Shared)},
          .operations = T::HAS_METRIC ? Operations{410, T::SPARSE ? 566 : 882} : Operations{},
          .takes_parts = true,
          .is_for_study = is_for_study,
          .obstacle = obstacle<T, KERNEL>,
          .suits = suits<T, BLOCKS>,
          .stage_count = 1,
          .stages = {{name, ALL_PLANES, ALL_COMPONENTS, launch}}};
}

} // namespace

#define NAME(width, height, reads, blocks, form)                                                   \
  sw4ck_fused_##width##x##height##_##reads##_b##blocks##form
#define KERNEL(width, height, reads, blocks, form)                                                 \
  extern "C" __global__ void BOUNDS((width) * (height), blocks)                                    \
      NAME(width, height, reads, blocks,                                                           \
           form)(const IN_PLACE Shaped##form<width, height, reads>::Arguments arguments) {         \
    using T = Shaped##form<width, height, reads>;                                                  \
    fused_block<T>(T::SPARSE ? uncopied(arguments) : arguments);                                   \
  }
#define ENTRY(width, height, reads, blocks, form, is_for_study)                                    \
  entry<Shaped##form<width, height, reads>, NAME(width, height, reads, blocks, form), blocks>(     \
      TEXT_OF(NAME(width, height, reads, blocks, form)), is_for_study),
#define WORKING_ENTRY(...) ENTRY(__VA_ARGS__, false)
#define STUDY_ENTRY(...) ENTRY(__VA_ARGS__, true)

#define WORKING_SHAPES(X) TENSOR_SHAPES(X) PLATFORM_SHAPES(X) PORTABLE_SHAPES(X)

WORKING_SHAPES(KERNEL)
STUDY_SHAPES(KERNEL)

KERNEL_LIST(gpu_fused) {
  static const Kernel list[] = {WORKING_SHAPES(WORKING_ENTRY) STUDY_SHAPES(STUDY_ENTRY){}};
  return list;
}
