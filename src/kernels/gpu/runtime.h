// The HIP runtime. On NVIDIA, the HIP names that this project uses are mapped onto CUDA's.
#pragma once

#include "base/portable.h"
#include <stdint.h>

#ifdef __CUDACC__
#include <cuda_runtime.h>
#define GPU_PLATFORM "cuda"
#define hipDeviceAttributeMaxSharedMemoryPerBlock cudaDevAttrMaxSharedMemoryPerBlockOptin
#define hipDeviceAttributeMultiprocessorCount cudaDevAttrMultiProcessorCount
#define hipDeviceGetAttribute cudaDeviceGetAttribute
#define hipDeviceProp_t cudaDeviceProp
#define hipDeviceGetPCIBusId cudaDeviceGetPCIBusId
#define hipErrorInvalidValue cudaErrorInvalidValue
#define hipError_t cudaError_t
#define hipEventCreateWithFlags cudaEventCreateWithFlags
#define hipEventDisableTiming cudaEventDisableTiming
#define hipEventElapsedTime cudaEventElapsedTime
#define hipEventRecord cudaEventRecord
#define hipEventSynchronize cudaEventSynchronize
#define hipEvent_t cudaEvent_t
#define hipFree cudaFree
#define hipFuncAttributes cudaFuncAttributes
#define hipFuncGetAttributes cudaFuncGetAttributes
#define hipGetDevice cudaGetDevice
#define hipGetDeviceCount cudaGetDeviceCount
#define hipGetDeviceProperties cudaGetDeviceProperties
#define hipGetErrorString cudaGetErrorString
#define hipGetLastError cudaGetLastError
#define hipHostFree cudaFreeHost
#define hipHostMalloc cudaHostAlloc
#define hipLaunchKernel cudaLaunchKernel
#define hipMalloc cudaMalloc
#define hipMemGetInfo cudaMemGetInfo
#define hipMemcpyAsync cudaMemcpyAsync
#define hipMemcpyDefault cudaMemcpyDefault
#define hipMemsetAsync cudaMemsetAsync
#define hipRuntimeGetVersion cudaRuntimeGetVersion
#define hipSetDevice cudaSetDevice
#define hipStreamCreateWithFlags cudaStreamCreateWithFlags
#define hipStreamDefault cudaStreamDefault
#define hipStreamNonBlocking cudaStreamNonBlocking
#define hipStreamSynchronize cudaStreamSynchronize
#define hipStream_t cudaStream_t
#define hipSuccess cudaSuccess
#else
#include <hip/hip_runtime.h>
#define GPU_PLATFORM "hip"
#endif

#define DEVICE __device__ __forceinline__
#define INLINED_LAMBDA __attribute__((always_inline))

#define RETURN_ON_ERROR(call)                                                                      \
  do {                                                                                             \
    hipError_t error_ = (call);                                                                    \
    if (error_ != hipSuccess) return error_;                                                       \
  } while (0)

static inline const char *error_text(hipError_t error) {
  return error == hipSuccess ? nullptr : hipGetErrorString(error);
}

#ifndef GPU_EMULATED
DEVICE void *shared_memory() {
  extern __shared__ __attribute__((aligned(128))) double dynamic_shared[];
  return dynamic_shared;
}
#endif

// Every kernel takes one structure, by value.
template <class Arguments>
hipError_t launch(void (*kernel)(Arguments), dim3 grid, dim3 block, size_t shared_bytes,
                  hipStream_t stream, const Arguments &arguments) {
  void *list[] = {const_cast<Arguments *>(&arguments)};
#ifdef GPU_EMULATED
  return emulate(kernel, grid, block, shared_bytes, stream, list);
#else
  return hipLaunchKernel((const void *)kernel, grid, block, list, shared_bytes, stream);
#endif
}
