// What Hopper added, and the pipeline needs: TMA, mbarriers and setmaxnreg. The emulator has its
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

// Of the current device: 90 on Hopper and 100 on B200 and B300; 0 if the pipeline was not compiled
// for it.
int pipeline_generation();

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
  return ON_NVIDIA(__cvta_shared_to_generic(warp_uniform(shared_address(shared))), shared);
}

// setmaxnreg: a group of four warps gives registers back, or takes those that another gave.
template <int COUNT> DEVICE void keep_registers() {
  ON_NVIDIA(asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT)), );
}
template <int COUNT> DEVICE void claim_registers() {
  ON_NVIDIA(asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT)), );
}

#ifdef __CUDACC__
DEVICE void mbarrier_init(Mbarrier *mbarrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1; fence.proxy.async.shared::cta;" ::"r"(
                   shared_address(mbarrier)),
               "r"(arrivals)
               : "memory");
}

DEVICE void mbarrier_arrive(Mbarrier *mbarrier, int expected_bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(mbarrier)),
               "r"(expected_bytes)
               : "memory");
}

DEVICE void mbarrier_arrive_as_warp(Mbarrier *mbarrier) {
  __syncwarp();
  if (is_elected())
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(mbarrier)) : "memory");
}

DEVICE void mbarrier_wait(Mbarrier *mbarrier, int phase) {
  asm volatile("{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;"
               " @!p bra again;}" ::"r"(shared_address(mbarrier)),
               "r"(phase & 1)
               : "memory");
}

DEVICE void tma_load(void *to, const TensorMap *map, int i, int j, int k, Mbarrier *mbarrier) {
  asm volatile("cp.async.bulk.tensor.4d.shared::cta.global.mbarrier::complete_tx::bytes"
               " [%0], [%1, {%2, %3, %4, 0}], [%5];" ::"r"(shared_address(to)),
               "l"(map), "r"(i), "r"(j), "r"(k), "r"(shared_address(mbarrier))
               : "memory");
}

DEVICE bool is_elected() {
  unsigned elected;
  asm volatile("{.reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p;}" : "=r"(elected));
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
                       CU_TENSOR_MAP_SWIZZLE_NONE,
                       (CUtensorMapL2promotion)(getenv("PROMO") ? atoi(getenv("PROMO")) : 2),
                       CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
  return encoded ? hipSuccess : hipErrorInvalidValue;
}

// Asking for a kernel that the device lacks would leave an error for the caller to find.
inline int pipeline_generation() {
  int device, major;
  if (cudaGetDevice(&device) ||
      cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device))
    return 0;
  for (int compiled : {__CUDA_ARCH_LIST__})
    if (compiled == 100 * major) return 10 * major;
  return 0;
}
#endif
