// What Hopper added: TMA, mbarriers and setmaxnreg. The emulator has its
// own.
#pragma once

#include "kernels/gpu/nvidia.h"

// An array of four dimensions, and the size of the boxes that TMA is to copy from it. Its start,
// its strides and each box's start must be multiples of 16 bytes. What a box has outside it is
// zero.
struct TensorShape {
  const double *first;
  uint64_t size[4], stride_bytes[3];
  uint32_t box[4];
  int l2_bytes = 256; // that L2 fetches at a time: this or 128
};

#ifdef __CUDACC__
#include <cudaTypedefs.h>
typedef CUtensorMap TensorMap;
#else
typedef TensorShape TensorMap;
#endif

// A phase of an mbarrier ends when so many threads have arrived, and all the bytes that they expect
// of TMA have landed. Phases count from 0.
typedef unsigned long long Mbarrier;
__device__ void mbarrier_init(Mbarrier *mbarrier, int arrivals);
__device__ void mbarrier_arrive(Mbarrier *mbarrier, int expected_bytes);
__device__ void mbarrier_arrive_as_warp(Mbarrier *mbarrier); // once, when all its threads are here
__device__ void mbarrier_wait(Mbarrier *mbarrier, int phase);
__device__ void tma_load(void *to, const TensorMap *map, int i, int j, int k, Mbarrier *mbarrier);
__device__ bool is_elected(); // true for one thread of a warp
hipError_t map_tensor(TensorMap *map, const TensorShape &shape);

// 90 on Hopper, and more on later chips; 0 if this binary's code for the device cannot use TMA.
int tma_generation(const hipFuncAttributes &kernel);

// Why arrays of this size must not go through TMA, or NULL. CUTLASS's changelog for 4.3.4 has this
// fault of drivers up to CUDA 13.1.
constexpr int HOPPER = 90;
inline const char *tma_obstacle(int generation, size_t component_bytes) {
  if (generation < HOPPER) return "it needs a device and a build for sm_90 or later";
  if (generation > HOPPER && component_bytes < 128 << 10)
    return "drivers for this chip may mishandle tensor maps of arrays under 128 KB";
  return nullptr;
}

inline bool is_misaligned(const double *value) { return (uintptr_t)value % 16 != 0; }

// nvcc would move the loads before this point down to their use, where each is a wait of its own.
DEVICE void issue_loads() { ON_NVIDIA(__syncwarp(), ); }

// A number that all threads of a warp share, in the form that lets the compiler know so.
DEVICE int warp_uniform(int value) { return ON_NVIDIA(__shfl_sync(~0u, value, 0), value); }

// threadIdx.x, in a form that nvcc cannot tell is the same as before.
DEVICE unsigned thread_index_anew() {
  unsigned thread = threadIdx.x;
  ON_NVIDIA(asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread)), );
  return thread;
}

// The same memory. Its address is in a special register, which is slow, and which nvcc would read
// again on every plane.
DEVICE void *with_address_held(void *shared) {
#if __CUDA_ARCH__ >= 900
  return __cvta_shared_to_generic(warp_uniform(shared_address(shared)));
#else
  return shared;
#endif
}

// setmaxnreg: a group of four warps gives registers back, or takes those that another gave.
template <int COUNT> DEVICE void keep_registers() {
  ON_NVIDIA(asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT)), );
}
template <int COUNT> DEVICE void claim_registers() {
  ON_NVIDIA(asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT)), );
}

#ifdef __CUDACC__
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

DEVICE void mbarrier_arrive_as_warp(Mbarrier *mbarrier) {
  __syncwarp();
  if (is_elected())
    HOPPER_ASM("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(mbarrier)) : "memory");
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
  auto promotion = shape.l2_bytes == 256 ? CU_TENSOR_MAP_L2_PROMOTION_L2_256B
                                         : CU_TENSOR_MAP_L2_PROMOTION_L2_128B;
  const uint32_t steps[] = {1, 1, 1, 1};
  bool encoded = encode && encode(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 4, (void *)shape.first,
                                  shape.size, shape.stride_bytes, shape.box, steps,
                                  CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                                  promotion, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
  return encoded ? hipSuccess : hipErrorInvalidValue;
}

inline int tma_generation(const hipFuncAttributes &kernel) {
  return kernel.ptxVersion >= HOPPER ? kernel.binaryVersion : 0;
}
#endif
