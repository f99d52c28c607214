// As much of HIP as sw4ck uses, on the host, so that the GPU sources run under sanitizers.
// A block's threads are fibers that yield at barriers. Fresh memory holds NaN, and so does the
// target of an asynchronous copy until it is awaited.
//
// EMULATED_DEVICES sets the number of devices, EMULATED_MEGABYTES their memory, and
// EMULATED_LAUNCHES the number of launches after which the device fails. EMULATED_SM is the
// generation of its tensor copies, and with EMULATED_REFUSES_MAPS its driver takes no tensor map.
// EMULATED_SPILLING names a kernel that is said to use scratch.
// EMULATED_TRACE prints each wait for a stream and each allocation.
// With EMULATED_HARDWARE it passes for a real device, so that tests reach the code that ranks
// times.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>

#define GPU_EMULATED
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
// NOLINTEND(bugprone-reserved-identifier)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) noexcept : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, gridDim;

enum hipError_t {
  hipSuccess,
  hipErrorNoDevice,
  hipErrorOutOfMemory,
  hipErrorInvalidValue,
  hipErrorLaunchFailure
};
enum Attribute {
  hipDeviceAttributeMaxSharedMemoryPerBlock = 227 << 10,
  hipDeviceAttributeMultiprocessorCount = 6
};
enum { hipMemcpyDefault, hipStreamNonBlocking, hipEventDisableTiming };
typedef void *hipStream_t;
typedef double *hipEvent_t;
struct hipFuncAttributes {
  size_t localSizeBytes;
};
struct hipDeviceProp_t {
  const char *name = "emulated GPU", *gcnArchName = "emulated";
  size_t totalGlobalMem = 1 << 30;
  int integrated = 0, multiProcessorCount = 6, warpSize = 32;
  int maxThreadsPerBlock = 1024, maxThreadsPerMultiProcessor = 2048;
};

const char *hipGetErrorString(hipError_t error);
hipError_t hipGetDeviceCount(int *count);
hipError_t hipMalloc(void **memory, size_t bytes);
hipError_t hipFree(void *memory);
hipError_t hipMemGetInfo(size_t *free, size_t *total);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, int kind, hipStream_t);
hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t);
hipError_t hipStreamSynchronize(hipStream_t);
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned);
hipError_t hipDeviceGetPCIBusId(char *id, int size, int index);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t);

template <class Value> hipError_t give(Value *to, Value value) { return *to = value, hipSuccess; }
inline hipError_t hipGetLastError() { return hipSuccess; }
inline hipError_t hipSetDevice(int) { return hipSuccess; }
inline hipError_t hipGetDevice(int *index) { return give(index, 0); }

inline hipError_t hipRuntimeGetVersion(int *version) { return give(version, 1); }
inline hipError_t hipDeviceGetAttribute(int *value, Attribute a, int) {
  return give(value, (int)a);
}
inline hipError_t hipGetDeviceProperties(hipDeviceProp_t *p, int) { return give(p, {}); }
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel);
inline hipError_t hipHostMalloc(void **memory, size_t bytes, int) {
  return hipMalloc(memory, bytes);
}
inline hipError_t hipHostFree(void *memory) { return hipFree(memory); }
inline hipError_t hipStreamCreateWithFlags(hipStream_t *, int) { return hipSuccess; }
inline hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }
inline hipError_t hipEventElapsedTime(float *ms, hipEvent_t from, hipEvent_t to) {
  return give(ms, (float)(*to - *from));
}

hipError_t run_grid(const std::function<void()> &thread, dim3 grid, unsigned threads,
                    size_t shared_bytes);

template <class Arguments>
hipError_t emulate(void (*kernel)(Arguments), dim3 grid, dim3 block, size_t shared_bytes,
                   hipStream_t, void **list) {
  return run_grid([&] { kernel(*static_cast<Arguments *>(list[0])); }, grid, block.x, shared_bytes);
}

// The kernels' side: the barrier and atomics. It also defines what gpu/nvidia.h only declares.
void __syncthreads(); // NOLINT(bugprone-reserved-identifier)
void *shared_memory();
inline void atomicMax(unsigned long long *to, unsigned long long value) {
  *to = value > *to ? value : *to;
}
