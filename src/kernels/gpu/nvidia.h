// What is particular to NVIDIA's chips. The emulator has its own cp.async, mbarriers and TMA.
#pragma once

#include "kernels/gpu/runtime.h"

#ifdef __CUDA_ARCH__
#define ON_NVIDIA(code, elsewhere) code
#else
#define ON_NVIDIA(code, elsewhere) elsewhere
#endif

// An array of four dimensions, and the size of the boxes that TMA is to copy from it. Its start,
// its strides and each box's start must be multiples of 16 bytes. What a box has outside it is
// zero.
struct TensorShape {
  const double *first;
  uint64_t size[4], stride_bytes[3];
  uint32_t box[4];
};

#ifdef __CUDACC__
#include <cudaTypedefs.h>
constexpr bool IS_NVIDIA = true;
#define IN_PLACE __grid_constant__ // lets a kernel take the address of its argument without a copy
typedef CUtensorMap TensorMap;
#else
constexpr bool IS_NVIDIA = false;
#define IN_PLACE
typedef TensorShape TensorMap;
#endif

DEVICE void prefetch(const double *address) {
  ON_NVIDIA(asm volatile("prefetch.global.L2 [%0];" ::"l"(address)), (void)address);
}

// Hides where an index came from, so that nvcc keeps no multiples of it in registers round a loop.
DEVICE void pin_index(unsigned &index) { ON_NVIDIA(asm volatile("" : "+r"(index)), (void)index); }

// L2 does the addition, so that the thread does not wait for the old value.
DEVICE void add_in_cache(double *to, double change) {
  ON_NVIDIA(asm volatile("red.global.add.f64 [%0], %1;" ::"l"(to), "d"(change)), *to += change);
}

// A number that all threads of a warp share, in the form that lets the compiler know so.
DEVICE int warp_uniform(int value) { return ON_NVIDIA(__shfl_sync(~0u, value, 0), value); }

// nvcc would move the loads before this point down to their use, where each is a wait of its own.
DEVICE void issue_loads() { ON_NVIDIA(__syncwarp(), ); }

// The threads of a block copy a kernel's argument together.
template <int THREADS, class Value> DEVICE void copy_argument(Value *to, const Value *argument) {
  constexpr int COUNT = sizeof(Value) / sizeof(double), ROUNDS = (COUNT + THREADS - 1) / THREADS;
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

// A phase of an mbarrier ends when so many threads have arrived, and all the bytes that they expect
// of TMA have landed. Phases count from 0.
typedef unsigned long long Mbarrier;
__device__ void mbarrier_init(Mbarrier *mbarrier, int arrivals);
__device__ void mbarrier_arrive(Mbarrier *mbarrier, int expected_bytes);
__device__ void mbarrier_wait(Mbarrier *mbarrier, int phase);
__device__ void tma_load(void *to, const TensorMap *map, int i, int j, int k, Mbarrier *mbarrier);
__device__ bool is_elected(); // true for one thread of a warp
hipError_t map_tensor(TensorMap *map, const TensorShape &shape);

// 90 on Hopper, and more on later chips; 0 if this binary's code for the device cannot use TMA.
int tma_generation(const hipFuncAttributes &kernel);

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

// Code for older chips is compiled too, and never launched.
#if __CUDA_ARCH__ >= 900
#define HOPPER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define HOPPER_ASM(...)
#endif

DEVICE void mbarrier_init(Mbarrier *mbarrier, int arrivals) {
  HOPPER_ASM("mbarrier.init.shared.b64 [%0], %1; fence.proxy.async.shared::cta;" ::"r"(
                 shared_address(mbarrier)),
             "r"(arrivals) : "memory");
}

DEVICE void mbarrier_arrive(Mbarrier *mbarrier, int expected_bytes) {
  HOPPER_ASM("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(mbarrier)),
             "r"(expected_bytes) : "memory");
}

DEVICE void mbarrier_wait(Mbarrier *mbarrier, int phase) {
  HOPPER_ASM("{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;"
             " @!p bra again;}" ::"r"(shared_address(mbarrier)),
             "r"(phase & 1) : "memory");
}

// To the block's own space: on sm_120, a copy to the cluster's becomes a call with a stack.
DEVICE void tma_load(void *to, const TensorMap *map, int i, int j, int k, Mbarrier *mbarrier) {
  HOPPER_ASM("cp.async.bulk.tensor.4d.shared::cta.global.mbarrier::complete_tx::bytes"
             " [%0], [%1, {%2, %3, %4, 0}], [%5];" ::"r"(shared_address(to)),
             "l"(map), "r"(i), "r"(j), "r"(k), "r"(shared_address(mbarrier)) : "memory");
}

DEVICE bool is_elected() {
  unsigned elected = 0;
  HOPPER_ASM("{.reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p;}" : "=r"(elected));
  return elected;
}

inline hipError_t map_tensor(TensorMap *map, const TensorShape &shape) {
  static const auto encode = [] {
    void *function = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault);
    return (PFN_cuTensorMapEncodeTiled_v12000)function;
  }();
  const uint32_t steps[] = {1, 1, 1, 1};
  bool encoded =
      encode && encode(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 4, (void *)shape.first, shape.size,
                       shape.stride_bytes, shape.box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                       CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                       CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
  return encoded ? hipSuccess : hipErrorInvalidValue;
}

inline int tma_generation(const hipFuncAttributes &kernel) {
  return kernel.ptxVersion >= 90 ? kernel.binaryVersion : 0;
}
#endif

// The same memory. Hopper has its address in a special register, which is slow, and which nvcc
// would read again on every plane.
DEVICE void *with_address_held(void *shared) {
#if __CUDA_ARCH__ >= 900
  return __cvta_shared_to_generic(warp_uniform(shared_address(shared)));
#else
  return shared;
#endif
}

// A block must ask for more than 48 KB.
inline hipError_t allow_shared_bytes([[maybe_unused]] const void *kernel,
                                     [[maybe_unused]] int bytes) {
#ifdef __CUDACC__
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
#else
  return hipSuccess;
#endif
}
