// What is particular to NVIDIA's chips. The emulator has its own cp.async.
#pragma once

#include "kernels/gpu/runtime.h"

#ifdef __CUDA_ARCH__
#define ON_NVIDIA(code, elsewhere) code
#else
#define ON_NVIDIA(code, elsewhere) elsewhere
#endif

#ifdef __CUDACC__
constexpr bool IS_NVIDIA = true;
#define IN_PLACE __grid_constant__ // lets a kernel take the address of its argument without a copy
#else
constexpr bool IS_NVIDIA = false;
#define IN_PLACE
#endif

DEVICE void prefetch(const double *address) {
  ON_NVIDIA(asm volatile("prefetch.global.L2 [%0];" ::"l"(address)), (void)address);
}

// Hides where an index came from, so that nvcc keeps no multiples of it in registers round a loop.
template <class... More> DEVICE void pin_index(unsigned &index, More &...more) {
  ON_NVIDIA(asm volatile("" : "+r"(index)), (void)index);
  (pin_index(more), ...);
}

// L2 does the addition, so that the thread does not wait for the old value.
DEVICE void add_in_cache(double *to, double change) {
  ON_NVIDIA(asm volatile("red.global.add.f64 [%0], %1;" ::"l"(to), "d"(change)), *to += change);
}

// The threads of a block copy a kernel's argument together.
template <int THREADS, class Value> DEVICE void copy_argument(Value *to, const Value *argument) {
  constexpr int BYTES = sizeof(Value);
  constexpr int COUNT = BYTES / sizeof(double), ROUNDS = (COUNT + THREADS - 1) / THREADS;
  const double *from = (const double *)argument;
  ON_NVIDIA(asm("" : "+l"(from)), ); // hides that it is constant memory, which serves one at a time
  double values[ROUNDS];
  UNROLL
  for (int n = 0; n < ROUNDS; n++) values[n] = from[min_int(n * THREADS + threadIdx.x, COUNT - 1)];
  UNROLL
  for (int n = 0; n < ROUNDS; n++)
    if (n * THREADS + threadIdx.x < COUNT) ((double *)to)[n * THREADS + threadIdx.x] = values[n];
}

// cp.async, from global to shared memory. The same thread's await_copies() completes it.
__device__ void copy_async(double *to, const double *from);
__device__ void await_copies();

#ifdef __CUDACC__
DEVICE unsigned shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }

DEVICE void copy_async(double *to, const double *from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(shared_address(to)), "l"(from));
#else
  *to = *from;
#endif
}

DEVICE void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
#endif

// A block must ask for more than 48 KB.
inline hipError_t allow_shared_bytes([[maybe_unused]] const void *kernel,
                                     [[maybe_unused]] int bytes) {
#ifdef __CUDACC__
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
#else
  return hipSuccess;
#endif
}
