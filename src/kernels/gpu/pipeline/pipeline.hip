// The pipelined design, for Hopper. One block stays on each SM and marches through whole columns,
// tile after tile, while TMA keeps some planes ahead of it. Its warps have two roles.
#include "kernels/gpu/pipeline/columns.h"
#include "kernels/gpu/pipeline/helpers.h"
#include "kernels/registry.h"

namespace {

constexpr int COLUMN_THREADS = TILE_SIZE * TILE_SIZE, THREADS = COLUMN_THREADS + HELPERS;
constexpr int COLUMN_REGISTERS = 208, HELPER_REGISTERS = 88; // of the SM's 65,536

template <class T> DEVICE void pipeline_block(const PipelineArguments &a) {
  static_assert(sizeof(Stages<T>) <= MOST_SHARED_BYTES);
  if (a.tables.are_for_another_kernel(a.has_resident_tables)) return;
  auto &stages = *static_cast<Stages<T> *>(with_address_held(shared_memory()));
  if (threadIdx.x < COUNT_OF(stages.landed)) mbarrier_init(&stages.landed[threadIdx.x], 1);
  if (threadIdx.x == 0) mbarrier_init(&stages.exchanged, THREADS / WARP);
  stages.plan_jobs(a, 0, threadIdx.x);
  __syncthreads();
  // Just before the first job, as if another had ended here.
  Cursor<T> start = {.a = a,
                     .stages = stages,
                     .u_place = RingPlace<T::U_SLOTS>{} + -2,
                     .medium_place = RingPlace<T::MEDIUM_SLOTS>{} + -1,
                     .parity = 1};
  int warp = warp_uniform(threadIdx.x / WARP);
  if (warp >= COLUMN_THREADS / WARP) {
    keep_registers<HELPER_REGISTERS>();
    unsigned helper = threadIdx.x - COLUMN_THREADS;
    if (warp < (COLUMN_THREADS + T::P_RIM) / WARP)
      Helper<T, false>{start, helper}.help(false);
    else
      Helper<T, true>{start, helper}.help(warp % 2);
  } else {
    claim_registers<COLUMN_REGISTERS>();
    copy_argument<COLUMN_THREADS>(&stages.tables, a.tables.address(a.has_resident_tables));
    Columns<T>{start}.march();
  }
}

// This file has code for Hopper alone. Asking for a kernel that the device lacks would leave an
// error for the library's caller to find.
bool is_hopper() {
#ifdef __CUDACC__
  int device, major;
  return !cudaGetDevice(&device) &&
         !cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) &&
         10 * major == HOPPER;
#else
  return tma_generation({}) == HOPPER;
#endif
}

// Gives why the kernel cannot run, or NULL.
template <class T> const char *describe_arrays(PipelineArguments &a, const Operands &op) {
  a.op = op;
  for (int c = 0; c < 3; c++) a.lu[c] = op.lu + c * op.component;
  if (!is_hopper()) return "it needs an H100 or an H200";
  if (op.component > UINT32_MAX) return "one component has more than 2^32 values";
  return map_arrays<T>(a);
}

void list_target_inputs(PipelineArguments &a) {
  const Operands &op = a.op;
  a.target_input_count = 0;
  auto add = [&](const double *field, int components) {
    for (int c = 0; field && field != op.u && c < components; c++)
      a.target_inputs[a.target_input_count++] = field + c * op.component;
  };
  add(op.jacobian, 1);
  add(op.update == SW4CK_ASSIGN ? op.step.x : op.lu, 3);
  add(op.step.y, 3);
  add(op.step.density, 1);
}

template <class T, auto KERNEL>
hipError_t launch_pipeline(PipelineArguments &a, const Application *application) {
  int device, units;
  RETURN_ON_ERROR(allow_shared_bytes((const void *)KERNEL, sizeof(Stages<T>)));
  RETURN_ON_ERROR(hipGetDevice(&device));
  RETURN_ON_ERROR(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
  a.work = plan_work(a.op, application->part, units);
  list_target_inputs(a);
  if (a.work.jobs == 0) return hipSuccess;
  a.has_resident_tables = application->resident;
  if (a.has_resident_tables) {
    a.tables.point_at(&application->resident->marching_down, application, T::SPARSE);
  } else {
    rotate_tables(a.tables.given[TOP], application->closures[TOP]);
    rotate_tables(a.tables.given[BOTTOM], application->closures[BOTTOM], -1);
  }
  return launch(KERNEL, dim3(min_int(a.work.jobs, units)), dim3(THREADS), sizeof(Stages<T>),
                (hipStream_t)application->stream, a);
}

template <class T, auto KERNEL> constexpr Kernel entry(const char *name) {
  auto obstacle = [](const Operands *op) {
    PipelineArguments a;
    return describe_arrays<T>(a, *op);
  };
  auto launch = [](const Application *application) {
    PipelineArguments a;
    const char *why = describe_arrays<T>(a, *application->op);
    return why ? why : error_text(launch_pipeline<T, KERNEL>(a, application));
  };
  return {.variant = "fused",
          .geometry = T::GEOMETRY,
          .skips_zeros = T::SPARSE,
          .on_gpu = true,
          .shape = {T::WIDTH, T::HEIGHT, THREADS, T::SKEWED ? READS_SKEWED : READS_TENSOR, 1,
                    sizeof(Stages<T>)},
          .operations = T::HAS_METRIC ? Operations{410, T::SPARSE ? 566 : 882} : Operations{},
          .takes_parts = true,
          .takes_steps = true,
          .marches_down = true,
          .obstacle = obstacle,
          .stage_count = 1,
          .stages = {{name, ALL_PLANES, ALL_COMPONENTS, launch, uses_scratch<KERNEL>}}};
}

} // namespace

// X(name, geometry, whether it skips zeros, whether its planes are skewed)
#define ALL_FORMS(X, name, skewed)                                                                 \
  X(name##_sparse, CURVILINEAR, true, skewed)                                                      \
  X(name, CURVILINEAR, false, skewed)                                                              \
  X(name##_cartesian_sparse, CARTESIAN, true, skewed) X(name##_cartesian, CARTESIAN, false, skewed)
#define ALL_KERNELS(X)                                                                             \
  ALL_FORMS(X, sw4ck_fused_16x16_tensor_b1, false) ALL_FORMS(X, sw4ck_fused_16x16_skewed_b1, true)

#define KERNEL(name, ...)                                                                          \
  extern "C" __global__ void BOUNDS(THREADS, 1) name(const IN_PLACE PipelineArguments arguments) { \
    pipeline_block<PipelineTile<__VA_ARGS__>>(arguments);                                          \
  }
#define ENTRY(name, ...) entry<PipelineTile<__VA_ARGS__>, name>(#name),

ALL_KERNELS(KERNEL)

KERNEL_LIST(gpu_pipeline) {
  static const Kernel list[] = {ALL_KERNELS(ENTRY){}};
  return list;
}
