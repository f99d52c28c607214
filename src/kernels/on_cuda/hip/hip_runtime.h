// What a user's HIP file includes in a CUDA build: the rest of HIP's common names.
#pragma once

#include "kernels/gpu/runtime.h"

#define hipDeviceSynchronize cudaDeviceSynchronize
#define hipMemcpy cudaMemcpy
#define hipMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyToSymbol cudaMemcpyToSymbol
#define hipMemset cudaMemset
#define hipPeekAtLastError cudaPeekAtLastError
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(symbol) symbol
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...)                         \
  (kernel)<<<grid, block, shared_bytes, stream>>>(__VA_ARGS__)

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
// NOLINTEND(bugprone-reserved-identifier)
