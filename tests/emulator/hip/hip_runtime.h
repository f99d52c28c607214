// HIP on the host, so that the GPU sources run under sanitizers.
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

#include "lanes.h"
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>

#define GPU_EMULATED
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static // blocks run one after another
#define __forceinline__ inline
#define __launch_bounds__(...)
// NOLINTEND(bugprone-reserved-identifier)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) noexcept : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;
using std::max, std::min;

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
enum { hipStreamDefault, hipStreamNonBlocking, hipEventDisableTiming };
enum { hipMemcpyDefault, hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice };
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
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, int kind,
                          hipStream_t = nullptr);
hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t = nullptr);
hipError_t hipStreamSynchronize(hipStream_t);
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned);
hipError_t hipDeviceGetPCIBusId(char *id, int size, int index);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t);

template <class Value> hipError_t give(Value *to, Value value) { return *to = value, hipSuccess; }
inline hipError_t last_launch_error;
inline hipError_t hipPeekAtLastError() { return last_launch_error; }
inline hipError_t hipGetLastError() { return std::exchange(last_launch_error, hipSuccess); }
inline hipError_t hipDeviceSynchronize() { return hipStreamSynchronize(nullptr); }
template <class Value> hipError_t hipMalloc(Value **memory, size_t bytes) {
  return hipMalloc((void **)memory, bytes);
}
#define hipMemcpy hipMemcpyAsync // all work is done at once
#define hipMemset hipMemsetAsync
#define HIP_SYMBOL(symbol) symbol
template <class Symbol>
hipError_t hipMemcpyToSymbol(Symbol &symbol, const void *from, size_t bytes, size_t offset = 0,
                             int kind = hipMemcpyHostToDevice) {
  return hipMemcpy((char *)&symbol + offset, from, bytes, kind);
}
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

hipError_t run_grid(const std::function<void()> &thread, dim3 grid, dim3 block,
                    size_t shared_bytes);

template <class Arguments>
hipError_t emulate(void (*kernel)(Arguments), dim3 grid, dim3 block, size_t shared_bytes,
                   hipStream_t, void **list) {
  return run_grid([&] { kernel(*static_cast<Arguments *>(list[0])); }, grid, block, shared_bytes);
}

struct LaunchShape {
  dim3 grid, block;
  size_t shared_bytes;
  LaunchShape(dim3 grid, dim3 block, size_t shared_bytes = 0, hipStream_t = nullptr)
      : grid(grid), block(block), shared_bytes(shared_bytes) {}

  template <class Kernel> auto of(Kernel kernel) const {
    return [shape = *this, kernel](auto... arguments) {
      if (hipError_t error =
              run_grid([&] { kernel(arguments...); }, shape.grid, shape.block, shape.shared_bytes))
        last_launch_error = error;
    };
  }
};

// translate.py turns kernel<<<...>>> into this.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EMULATED_LAUNCH(shape, ...)                                                                \
  LaunchShape shape.of([&](auto... arguments) { __VA_ARGS__(arguments...); })
// NOLINTEND(bugprone-macro-parentheses)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...)                         \
  EMULATED_LAUNCH((grid, block, shared_bytes, stream), kernel)(__VA_ARGS__)

// The kernels' side. It also defines what gpu/nvidia.h only declares.
void __syncthreads(); // NOLINT(bugprone-reserved-identifier)
void *shared_memory();
