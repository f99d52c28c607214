// A stand-in for the calls of the HIP runtime that sw4ck makes, for LD_PRELOAD. Work is done at
// once, and takes 1 ms on the device's clock, so its times mean nothing.
//
// Variables AMD_DEVICE_* describe the device: TARGET, NAME, COUNT (of partitions of one card),
// MEGABYTES and INTEGRATED. AMD_LISTINGS is the folder that unpack.py filled.
#include "kernel.h"
#include "memory.h"
#include "wave.h"
#include <cstdio>
#include <hip/hip_runtime_api.h>
#include <tuple>
#include <utility>

struct ihipEvent_t {
  unsigned flags;
  double clock_ms;
};

struct ihipStream_t {
  bool has_launched;
};

namespace {

constexpr unsigned WITHOUT_FENCE = 0x20000000; // hipEventDisableSystemFence, since ROCm 5.7
double clock_ms;
bool waited_with_fence = true; // until then, what a kernel wrote may be in the caches alone
hipError_t last_error;

const char *setting(const char *name, const char *otherwise) {
  const char *value = getenv(("AMD_DEVICE_" + std::string(name)).c_str());
  return value ? value : otherwise;
}

size_t memory_bytes() { return strtoull(setting("MEGABYTES", "32768"), nullptr, 10) << 20; }

// Programs register kernels from their constructors, which may run before this library's.
std::map<const void *, std::string> &kernel_names() {
  static auto *names = new std::map<const void *, std::string>;
  return *names;
}

const Kernel &kernel_at(const void *host_function) {
  static std::map<std::string, Kernel> loaded;
  const std::string &name = kernel_names().at(host_function);
  const char *folder = getenv("AMD_LISTINGS");
  if (!folder) stop("AMD_LISTINGS is not set");
  return loaded.try_emplace(name, name, std::string(folder) + "/" + name).first->second;
}

template <class Value> hipError_t give(Value *to, Value value) {
  *to = value;
  return hipSuccess;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void *__hipRegisterFatBinary(const void *wrapper) { return const_cast<void *>(wrapper); }
void __hipRegisterFunction(void *, const void *host_function, char *, const char *name) {
  kernel_names()[host_function] = name;
}
void __hipRegisterVar() {}
void __hipUnregisterFatBinary(void *) {}
}
// NOLINTEND(bugprone-reserved-identifier)

extern "C" bool sw4ck_device_is_simulated() { return true; }

hipError_t hipLaunchKernel(const void *function, dim3 grid, dim3 block, void **values, size_t lds,
                           hipStream_t stream) {
  if (!kernel_at(function).launch({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, lds,
                                  values))
    return last_error = hipErrorInvalidValue;
  clock_ms++;
  if (stream) stream->has_launched = true;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *p, int) {
  *p = {};
  snprintf(p->name, sizeof p->name, "%s", setting("NAME", "executed in software"));
  snprintf(p->gcnArchName, sizeof p->gcnArchName, "%s", setting("TARGET", ""));
  p->totalGlobalMem = memory_bytes();
  p->integrated = *setting("INTEGRATED", "0") == '1';
  p->multiProcessorCount = 1;
  p->warpSize = WIDTH;
  p->maxThreadsPerBlock = 1024;
  return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char *id, int size, int index) {
  snprintf(id, size, "0000:01:00.%d", index);
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int) {
  // One compute unit, so that small grids are marched in long pieces.
  if (attribute == hipDeviceAttributeMultiprocessorCount) return give(value, 1);
  if (attribute == hipDeviceAttributeMaxSharedMemoryPerBlock) return give<int>(value, LDS_BYTES);
  stop("unknown device attribute " + std::to_string(attribute));
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind,
                          hipStream_t stream) {
  if (stream && !stream->has_launched && !waited_with_fence)
    stop("a copy beside the kernels follows a wait that flushed no cache");
  memmove(to, from, bytes);
  clock_ms++;
  return hipSuccess;
}

hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t) {
  memset(to, value, bytes);
  return hipSuccess;
}

hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
  return hipMemcpyAsync(to, from, bytes, kind, nullptr);
}
hipError_t hipMemset(void *to, int value, size_t bytes) {
  return hipMemsetAsync(to, value, bytes, nullptr);
}

// The two halves of a launch with <<<>>>.
// NOLINTBEGIN(bugprone-reserved-identifier)
static auto &configuration() {
  static std::tuple<dim3, dim3, size_t, hipStream_t> pushed;
  return pushed;
}
hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t lds, hipStream_t stream) {
  return give(&configuration(), {grid, block, lds, stream});
}
hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *lds, hipStream_t *stream) {
  std::tie(*grid, *block, *lds, *stream) = configuration();
  return hipSuccess;
}
// NOLINTEND(bugprone-reserved-identifier)

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  static std::deque<ihipEvent_t> events;
  return give(event, &events.emplace_back(ihipEvent_t{flags, 0}));
}

hipError_t hipEventElapsedTime(float *ms, hipEvent_t from, hipEvent_t to) {
  if ((from->flags | to->flags) & hipEventDisableTiming) return last_error = hipErrorInvalidValue;
#ifdef hipEventDisableSystemFence
  if (!(from->flags & to->flags & WITHOUT_FENCE)) stop("an event that is timed flushes the caches");
#endif
  return give(ms, (float)(to->clock_ms - from->clock_ms));
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned) {
  static std::deque<ihipStream_t> streams;
  return give(stream, &streams.emplace_back());
}

const char *hipGetErrorString(hipError_t error) {
  return error == hipSuccess ? "no error" : "invalid value";
}
hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipPeekAtLastError() { return last_error; }
hipError_t hipDeviceSynchronize() { return hipStreamSynchronize(nullptr); }
hipError_t hipGetDeviceCount(int *count) { return give(count, std::stoi(setting("COUNT", "1"))); }
hipError_t hipGetDevice(int *index) { return give(index, 0); }
hipError_t hipSetDevice(int) { return hipSuccess; }
hipError_t hipRuntimeGetVersion(int *version) { return give(version, 0); }
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *) {
  return give(attributes, {});
}
hipError_t hipMemGetInfo(size_t *free, size_t *total) {
  return give(free, *total = memory_bytes());
}
hipError_t hipMalloc(void **memory, size_t bytes) {
  return give(memory, allocate_device_memory(bytes));
}
hipError_t hipHostMalloc(void **memory, size_t bytes, unsigned) { return hipMalloc(memory, bytes); }
hipError_t hipHostFree(void *memory) { return hipFree(memory); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t) {
  return give(&event->clock_ms, clock_ms);
}
hipError_t hipEventSynchronize(hipEvent_t event) {
  return give(&waited_with_fence, !(event->flags & WITHOUT_FENCE));
}
hipError_t hipStreamSynchronize(hipStream_t) { return give(&waited_with_fence, true); }

hipError_t hipFree(void *memory) {
  release_device_memory(memory);
  return hipSuccess;
}
