// The emulated device's memory and clock.
#include "fibers.h"
#include <chrono>
#include <cstdio>
#include <cstring>
#include <deque>
#include <dlfcn.h>

const char *hipGetErrorString(hipError_t error) {
  const char *texts[] = {"no error", "no device", "out of memory", "invalid value",
                         "launch failure"};
  return texts[error];
}

extern "C" bool sw4ck_device_is_simulated() { return !setting("EMULATED_HARDWARE", 0); }

hipError_t hipGetDeviceCount(int *count) {
  *count = (int)setting("EMULATED_DEVICES", 1);
  return *count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel) {
  const char *spilling = getenv("EMULATED_SPILLING");
  return give(attributes, {spilling && dlsym(RTLD_DEFAULT, spilling) == kernel ? 8U : 0U});
}

static hipError_t trace(const char *event) {
  if (setting("EMULATED_TRACE", 0)) printf("%s ", event);
  return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t) { return trace("wait"); }

hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t) {
  memset(to, value, bytes);
  return hipSuccess;
}

hipError_t hipMalloc(void **memory, size_t bytes) {
  if (posix_memalign(memory, 256, bytes)) return hipErrorOutOfMemory;
  memset(*memory, 0xFF, bytes);
  return trace("allocate");
}

hipError_t hipFree(void *memory) {
  free(memory);
  return hipSuccess;
}

hipError_t hipMemGetInfo(size_t *free, size_t *total) {
  return give(free, *total = setting("EMULATED_MEGABYTES", 256) << 20);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, int, hipStream_t) {
  memcpy(to, from, bytes);
  return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char *id, int size, int index) {
  snprintf(id, size, "0000:%02x:00.0", index);
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned) {
  static std::deque<double> events;
  return give(event, &events.emplace_back());
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t) {
  return give(event, std::chrono::duration<double, std::milli>(
                         std::chrono::steady_clock::now().time_since_epoch())
                         .count());
}
