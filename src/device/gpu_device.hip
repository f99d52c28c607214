#include "device/gpu_queue.h"
#include "device/pass.h"
#include "device/targets.h"
#include "kernels/resident.h"
#include "stencil/stream.h"
#include <stdio.h>
#include <string.h>

#if defined(__CUDACC__)
#include <nvtx3/nvToolsExt.h>
#define range_push nvtxRangePushA
#define range_pop nvtxRangePop
#elif defined(SW4CK_ROCTX)
#include <roctracer/roctx.h>
#define range_push roctxRangePushA
#define range_pop roctxRangePop
#else
static int range_push(const char *) { return 0; }
static int range_pop() { return 0; }
#endif

// The emulator and the runtime that executes AMD code in software define this; no real one does.
extern "C" __attribute__((weak, visibility("default"))) bool sw4ck_device_is_simulated();

hipStream_t gpu_queue;
Totals *gpu_block_totals;

bool gpu_check(hipError_t error, const char *what) {
  if (error == hipSuccess) return true;
  (void)hipGetLastError();
  return fail(MACHINE_FAILED, "the GPU failed in %s: %s", what, hipGetErrorString(error));
}

POINTWISE void stream_floor_run(const Operands *op, int i, int, int j, int k, Totals *) {
  stream_point(op, offset_of(op, i, j, k), 1);
}
DEFINE_PASS(stream_floor, Operands, false)

namespace {

// Since ROCm 5.7 an event need not flush the caches, which would be timed with the next kernel.
#ifdef hipEventDisableSystemFence
constexpr unsigned TIMING_ONLY = hipEventDisableSystemFence;
#else
constexpr unsigned TIMING_ONLY = 0;
#endif

hipStream_t side_queue;
hipEvent_t marks[MARKS], signal_event;
int open_index = -1;

int count(const char **why_none) {
  int devices = 0;
  hipError_t error = hipGetDeviceCount(&devices);
  *why_none = error == hipSuccess ? "no device is visible" : hipGetErrorString(error);
  return error == hipSuccess ? devices : 0;
}

#ifdef __CUDACC__
void describe_platform(int index, const hipDeviceProp_t &p, DeviceInfo *info) {
  snprintf(info->arch, sizeof info->arch, "sm_%d%d", p.major, p.minor);
  int driver = 0;
  (void)CHECKED(cudaDriverGetVersion(&driver));
  snprintf(info->driver, sizeof info->driver, "%d", driver);
  // The driver may compile older code for a newer chip, so only it can tell.
  hipFuncAttributes attributes;
  info->has_code =
      CHECKED(hipSetDevice(index)) &&
      hipFuncGetAttributes(&attributes, (const void *)sw4ck_stream_floor) == hipSuccess;
  (void)hipGetLastError();
  if (open_index >= 0) (void)CHECKED(hipSetDevice(open_index));
}
#else
void describe_platform(int, const hipDeviceProp_t &p, DeviceInfo *info) {
  snprintf(info->arch, sizeof info->arch, "%.*s", (int)strcspn(p.gcnArchName, ":"), p.gcnArchName);
  // Asking the runtime would end the process where there is none.
  info->has_code = any_code_runs_on(SW4CK_ARCHITECTURES, p.gcnArchName);
  // hipDriverGetVersion() only repeats the runtime's version.
  if (FILE *file = fopen("/sys/module/amdgpu/version", "r")) {
    if (fscanf(file, "%31s", info->driver) != 1) info->driver[0] = 0;
    fclose(file);
  }
}
#endif

void describe(int index, DeviceInfo *info) {
  hipDeviceProp_t p;
  int runtime;
  *info = DeviceInfo{};

  if (!CHECKED(hipGetDeviceProperties(&p, index)) || !CHECKED(hipRuntimeGetVersion(&runtime)) ||

      !CHECKED(hipDeviceGetAttribute(&info->shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock,
                                     index)))
    return;
  // MI300's partitions differ only in the PCI function, which the properties leave out.
  if (hipDeviceGetPCIBusId(info->id, sizeof info->id, index) != hipSuccess)
    snprintf(info->id, sizeof info->id, "number %d", index);
  describe_platform(index, p, info);
  if (p.name[strspn(p.name, " ")])
    snprintf(info->name, sizeof info->name, "%s", p.name);
  else // as ROCm often leaves it
    snprintf(info->name, sizeof info->name, "%s GPU", info->arch);
  snprintf(info->runtime, sizeof info->runtime, "%d", runtime);
  info->is_simulated = sw4ck_device_is_simulated && sw4ck_device_is_simulated();
  info->memory = p.totalGlobalMem;
  info->uses_host_memory = p.integrated;
  info->units = p.multiProcessorCount;
  info->wavefront = p.warpSize;
  info->block_threads = p.maxThreadsPerBlock;
  info->unit_threads = p.maxThreadsPerMultiProcessor;
}

void *allocate_on(size_t bytes, Placement placement) {
  void *memory = nullptr;
  if (failure.code) return nullptr;
  hipError_t error =
      placement == ON_HOST ? hipHostMalloc(&memory, bytes, 0) : hipMalloc(&memory, bytes);
  if (error == hipSuccess) return memory;
  fail(DOES_NOT_FIT, "cannot allocate %.3g GB of %s memory: %s", (double)bytes / 1e9,
       placement == ON_HOST ? "pinned host" : "device", hipGetErrorString(error));
  (void)hipGetLastError();
  return nullptr;
}

void release(void *memory, Placement placement) {
  if (memory)
    gpu_check(placement == ON_HOST ? hipHostFree(memory) : hipFree(memory), "freeing memory");
}

void open_gpu(int index) {
  if (index == open_index || !CHECKED(hipSetDevice(index))) return;
  // It keeps in step with the null stream, so that users' work there is ordered and timed too.
  (void)CHECKED(hipStreamCreateWithFlags(&gpu_queue, hipStreamDefault));
  (void)CHECKED(hipStreamCreateWithFlags(&side_queue, hipStreamNonBlocking));
  for (hipEvent_t &mark : marks) (void)CHECKED(hipEventCreateWithFlags(&mark, TIMING_ONLY));
  (void)CHECKED(hipEventCreateWithFlags(&signal_event, hipEventDisableTiming));
  gpu_block_totals = (Totals *)allocate_on(MOST_TOTALLING_BLOCKS * sizeof(Totals), ON_HOST);
  open_index = failure.code ? -1 : index;
}

size_t free_bytes() {
  size_t free, total;
  return CHECKED(hipMemGetInfo(&free, &total)) ? free : 0;
}

void copy(void *to, const void *from, size_t bytes) {
  (void)CHECKED(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, gpu_queue));
}

void launch_stage(const Stage *stage, Application *application) {
  application->stream = gpu_queue;
  (void)hipGetLastError(); // MPI may leave one, where it asks whether a pointer is the device's
  const char *error = failure.code ? nullptr : stage->launch(application);
  if (!error && !failure.code) error = error_text(hipGetLastError()); // of a launch with <<<>>>
  if (!error) return;
  (void)hipGetLastError();
  fail(MACHINE_FAILED, "the GPU failed in %s: %s", stage->name, error);
}

void make_resident(ResidentTables **resident, const sw4ck_closure tables[2]) {
  if (!*resident) *resident = (ResidentTables *)allocate_on(sw4ck_resident_bytes(), ON_DEVICE);
  const char *error =
      failure.code ? nullptr
                   : sw4ck_make_resident(*resident, &tables[TOP], &tables[BOTTOM], gpu_queue);
  if (error) fail(MACHINE_FAILED, "the GPU failed in converting the closures' tables: %s", error);
}

void stream(const Operands *op) { stream_floor_on_gpu(op, box_of(op->nx, op->ny, op->nz)); }

void mark(int number) { (void)CHECKED(hipEventRecord(marks[number], gpu_queue)); }

void send_signal() { (void)CHECKED(hipEventRecord(signal_event, gpu_queue)); }

void await_signal() { (void)CHECKED(hipEventSynchronize(signal_event)); }

void wait_for_queue() { (void)CHECKED(hipStreamSynchronize(gpu_queue)); }

double elapsed_ms(int from, int to) {
  float ms;
  return CHECKED(hipEventSynchronize(marks[to])) &&
                 CHECKED(hipEventElapsedTime(&ms, marks[from], marks[to]))
             ? ms
             : 0;
}

void copy_beside(void *to, const void *from, size_t bytes) {
  (void)(CHECKED(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, side_queue)) &&
         CHECKED(hipStreamSynchronize(side_queue)));
}

void range(const char *name) { (void)(name ? range_push(name) : range_pop()); }

} // namespace

const Device *gpu_device(void) {
  static const Device gpu = {.backend = GPU_PLATFORM,
                             .is_gpu = true,
                             .count = count,
                             .describe = describe,
                             .open = open_gpu,
                             .free_bytes = free_bytes,
                             .allocate = allocate_on,
                             .release = release,
                             .copy = copy,
                             .launch = launch_stage,
                             .make_resident = make_resident,
                             .stream = stream,
                             .mark = mark,
                             .signal = send_signal,
                             .wait = wait_for_queue,
                             .await_signal = await_signal,
                             .elapsed_ms = elapsed_ms,
                             .copy_beside = copy_beside,
                             .range = range};
  return &gpu;
}
