// The shapes of the fused kernel that are compiled, and their launch.
#include "kernels/gpu/cached.h"
#include "kernels/gpu/carried.h"
#include "kernels/gpu/staged.h"
#include "kernels/registry.h"
#include <string_view>

// X(width, height, reads, blocks a compute unit that the compiler must leave room for, form)
// A form is a suffix of the name, with _cartesian, _sparse and _step where they apply.
#define BOTH_OPERATORS(X, w, h, reads, b, form)                                                    \
  X(w, h, reads, b, form) X(w, h, reads, b, _cartesian##form)
#define ALL_FORMS(X, ...)                                                                          \
  BOTH_OPERATORS(X, __VA_ARGS__, _sparse)                                                          \
  BOTH_OPERATORS(X, __VA_ARGS__, ) BOTH_OPERATORS(X, __VA_ARGS__, _sparse_step)

// clang-format off
#define AMD_SHAPES(X) ALL_FORMS(X, 16, 16, carried, 1)
#define NVIDIA_SHAPES(X)                                                                           \
  ALL_FORMS(X, 16, 8, tensor, 2) X(32, 8, tensor, 1, ) X(8, 16, tensor, 2, )                       \
  ALL_FORMS(X, 16, 8, skewed, 2) ALL_FORMS(X, 16, 8, staged, 2) X(16, 16, staged, 1, )
#define CACHED_SHAPES(X)                                                                           \
  X(16, 16, cached, 1, ) X(32, 8, cached, 1, )                                                     \
  BOTH_OPERATORS(X, 16, 8, cached, 2, ) BOTH_OPERATORS(X, 16, 8, cached, 2, _step)
// For studies: one that is short of registers, and AMD's design, so that it runs on real hardware.
#ifdef __HIP__
#define WORKING_SHAPES(X) AMD_SHAPES(X) CACHED_SHAPES(X)
#define STUDY_SHAPES(X) X(16, 8, cached, 3, )
#else
#define WORKING_SHAPES(X) NVIDIA_SHAPES(X) CACHED_SHAPES(X)
#define STUDY_SHAPES(X) X(16, 8, cached, 3, ) X(16, 8, carried, 2, )
#endif
// clang-format on

namespace {

[[maybe_unused]] constexpr Reads cached = READS_CACHED, staged = READS_STAGED,
                                 carried = READS_CARRIED, tensor = READS_TENSOR,
                                 skewed = READS_SKEWED;
template <class T> using Design_cached = Cached<T>;
template <class T> using Design_carried = Carried<T>;
template <class T> using Design_staged = Staged<T, AsyncLoader<T>>;
template <class T> using Design_tensor = Staged<T, TmaLoader<T, 0>>;
template <class T> using Design_skewed = Staged<T, TmaLoader<T, 1>>;

constexpr bool has(std::string_view form, std::string_view word) {
  return form.find(word) != form.npos;
}

template <class Arguments> POINTWISE int sides_at_once(const Arguments &a) {
  return a.has_resident_tables ? 2 : Arguments::SIDES;
}

template <class T, class Design, Reads READS>
DEVICE void fused_block(const typename Design::Arguments &a) {
  static_assert(sizeof(typename Design::Shared) <= MOST_SHARED_BYTES,
                "This tile needs more LDS or shared memory than the target has. Make it smaller, "
                "or read through the cache.");
  constexpr bool COPIES_TABLES = Design::Arguments::COPIED_VALUES > 1;
  // A tile's two sides run together, so the planes where they meet are in L2 for both.
  int has_both = sides_at_once(a) - 1, slot = blockIdx.x & has_both;
  int i = (blockIdx.x >> has_both) * T::WIDTH, j = (a.first_tile_j + blockIdx.y) * T::HEIGHT;
  Segment segment = segment_of(&a.op, a.first_side + slot, blockIdx.z, a.piece_length);
  const auto &source = uncopied(&a)->tables;
  if (source.are_for_another_kernel(a.has_resident_tables)) return;
  if (segment.sources == 0 || !part_has_tile(&a.part, &a.op, i, j, T::WIDTH, T::HEIGHT)) return;

  void *memory = READS >= READS_TENSOR ? with_address_held(shared_memory()) : shared_memory();
  auto &shared = *static_cast<typename Design::Shared *>(memory);
  const Tables &of_side = ((const Tables *)source.address(a.has_resident_tables))[slot];
  const Tables &tables = COPIES_TABLES ? *(const Tables *)shared.tables : of_side;
  Design design = {{a, tables, segment, i, j, segment.direction * (unsigned)a.op.plane}, shared};
  Vec ghost = design.start(a);
  if (COPIES_TABLES && segment.closed) copy_argument<T::THREADS>((Tables *)shared.tables, &of_side);
  design.march(ghost);
}

// All but the tables and the share of the work. Gives why the kernel cannot run, or NULL.
template <class T, class Design, Reads READS, auto KERNEL>
const char *describe_arrays(typename Design::Arguments &a, const Operands &op) {
  a.op = op;
  if (T::STEPS && !op.step.x) return "it is for time steps alone";
  int device, most_shared;
  hipFuncAttributes attributes;
  hipError_t error = hipFuncGetAttributes(&attributes, (const void *)KERNEL);
  if (error == hipSuccess) error = hipGetDevice(&device);
  if (error == hipSuccess)
    error = hipDeviceGetAttribute(&most_shared, hipDeviceAttributeMaxSharedMemoryPerBlock, device);
  if (error != hipSuccess) return hipGetErrorString(error);
  if (sizeof(typename Design::Shared) > (size_t)most_shared)
    return "it needs more shared memory than the device has";
  if (READS == carried && (size_t)op.row > UINT32_MAX / sizeof(double) / T::ROWS)
    return "a tile's rows span more than 4 GB";
  if (READS != carried && op.component > UINT32_MAX)
    return "one component has more than 2^32 values";
  ptrdiff_t first = offset_of(&op, REACH, REACH, REACH);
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
  if constexpr (READS >= READS_TENSOR) return a.map_tensors(tma_generation(attributes));
  return nullptr;
}

template <class T, class Design, auto KERNEL, int BLOCKS>
hipError_t launch_fused(typename Design::Arguments &a, const Application *application) {
  constexpr int SHARED_BYTES = sizeof(typename Design::Shared), MOST_TILES_J = 65535;
  constexpr int SIDES = Design::Arguments::SIDES;
  static_assert(SIDES > 1 || sizeof a <= 4096, "The arguments pass their limit of 4 KB.");
  int device, units;
  RETURN_ON_ERROR(allow_shared_bytes((const void *)KERNEL, SHARED_BYTES));
  RETURN_ON_ERROR(hipGetDevice(&device));
  RETURN_ON_ERROR(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
  a.part = application->part;
  a.has_resident_tables = application->resident != nullptr;
  int tiles_i = ceil_div(a.op.nx, T::WIDTH), tiles_j = ceil_div(a.op.ny, T::HEIGHT);
  int sides = sides_at_once(a);
  a.piece_length = best_piece_length(&a.op, (long)tiles_i * tiles_j * sides, (long)units * BLOCKS);
  if (a.has_resident_tables)
    a.tables.point_at((const Tables(*)[SIDES])application->resident->from_both_ends, application,
                      T::SPARSE);
  for (a.first_side = TOP; a.first_side <= BOTTOM; a.first_side += sides) {
    for (int slot = 0; slot < SIDES && !a.has_resident_tables; slot++)
      rotate_tables(a.tables.given[slot], application->closures[a.first_side + slot]);
    for (a.first_tile_j = 0; a.first_tile_j < tiles_j; a.first_tile_j += MOST_TILES_J) {
      dim3 grid(tiles_i * sides, min_int(tiles_j - a.first_tile_j, MOST_TILES_J),
                ceil_div(planes_of_longer_side(&a.op), a.piece_length));
      RETURN_ON_ERROR(launch(KERNEL, grid, dim3(T::THREADS), SHARED_BYTES,
                             (hipStream_t)application->stream, a));
    }
  }
  return hipSuccess;
}

template <class T, template <class> class DesignOf, Reads READS, auto KERNEL, int BLOCKS>
constexpr Kernel entry(const char *name, bool is_for_study) {
  using Design = DesignOf<T>;
  auto obstacle = [](const Operands *op) {
    typename Design::Arguments a;
    return describe_arrays<T, Design, READS, KERNEL>(a, *op);
  };
  auto launch = [](const Application *application) {
    typename Design::Arguments a;
    const char *why = describe_arrays<T, Design, READS, KERNEL>(a, *application->op);
    return why ? why : error_text(launch_fused<T, Design, KERNEL, BLOCKS>(a, application));
  };
  // Without TMA, deep curvilinear grids gain more from a smaller rim than from a second block.
  auto suits = [](const Operands *op) {
    return READS != staged || BLOCKS == 1 || !T::HAS_METRIC || T::STEPS || op->nz < 64;
  };
  return {
      .variant = "fused",
      .geometry = T::GEOMETRY,
      .skips_zeros = T::SPARSE,
      .on_gpu = true,
      .shape = {T::WIDTH, T::HEIGHT, T::THREADS, READS, BLOCKS, sizeof(typename Design::Shared)},
      .operations = T::HAS_METRIC ? Operations{410, T::SPARSE ? 566 : 882} : Operations{},
      .takes_parts = true,
      .takes_steps = T::STEPS,
      .is_for_study = is_for_study,
      .obstacle = obstacle,
      .suits = suits,
      .stage_count = 1,
      .stages = {{name, ALL_PLANES, ALL_COMPONENTS, launch, uses_scratch<KERNEL>}}};
}

} // namespace

#define NAME(width, height, reads, blocks, form)                                                   \
  sw4ck_fused_##width##x##height##_##reads##_b##blocks##form
#define TILE(...) JOINED(NAME(__VA_ARGS__), _tile)
#define KERNEL(width, height, reads, blocks, form)                                                 \
  using TILE(width, height, reads, blocks, form) =                                                 \
      Tile<width, height, has(#form, "cartesian") ? CARTESIAN : CURVILINEAR, has(#form, "sparse"), \
           has(#form, "step")>;                                                                    \
  extern "C" __global__ void BOUNDS((width) * (height), blocks)                                    \
      NAME(width, height, reads, blocks, form)(                                                    \
          const IN_PLACE Design_##reads<TILE(width, height, reads, blocks, form)>::Arguments a) {  \
    using T = TILE(width, height, reads, blocks, form);                                            \
    fused_block<T, Design_##reads<T>, reads>(T::SPARSE ? *uncopied(&a) : a);                       \
  }
#define ENTRY(width, height, reads, blocks, form, is_for_study)                                    \
  entry<TILE(width, height, reads, blocks, form), Design_##reads, reads,                           \
        NAME(width, height, reads, blocks, form), blocks>(                                         \
      TEXT_OF(NAME(width, height, reads, blocks, form)), is_for_study),
#define WORKING_ENTRY(...) ENTRY(__VA_ARGS__, false)
#define STUDY_ENTRY(...) ENTRY(__VA_ARGS__, true)

WORKING_SHAPES(KERNEL)
STUDY_SHAPES(KERNEL)

KERNEL_LIST(gpu_fused) {
  static const Kernel list[] = {WORKING_SHAPES(WORKING_ENTRY) STUDY_SHAPES(STUDY_ENTRY){}};
  return list;
}
