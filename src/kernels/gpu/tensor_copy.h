// The tensor copy engine of NVIDIA's Hopper and later, which moves a box of an array into shared
// memory on one thread's request. Its portable form is Reads::STAGED in fused_reads.h.
#pragma once

#include "kernels/gpu/primitives.h"
#include <stdint.h>

#if defined(__CUDACC__) && CUDART_VERSION >= 12050
#define HAS_TENSOR_COPY
#include <cudaTypedefs.h>
typedef CUtensorMap TensorMap;
#endif

// An array of four dimensions, and the size of the boxes to copy from it. Its start, its strides
// and each box's start must be multiples of 16 bytes. What a box has outside it is zero.
struct TensorShape {
  const double *first;
  uint64_t size[4], stride_bytes[3];
  uint32_t box[4];
};
#ifdef GPU_EMULATED
typedef TensorShape TensorMap;
#elif !defined(HAS_TENSOR_COPY)
struct TensorMap {};
#endif
hipError_t map_tensor(TensorMap *map, const TensorShape &shape);

// 90 on Hopper, and more on later chips; 0 if this binary's code for the device cannot use TMA.
int tensor_copy_generation(const hipFuncAttributes &kernel);

// One round: any threads request boxes, one announces their total size, all await them.
typedef unsigned long long Arrivals;
__device__ void init_arrivals(Arrivals *arrivals);
__device__ bool leads_warp();
__device__ void request_box(void *to, const TensorMap *map, int i, int j, int k,
                            Arrivals *arrivals);
__device__ void announce_bytes(Arrivals *arrivals, int bytes);
__device__ void await_boxes(Arrivals *arrivals, int round);

#if defined(HAS_TENSOR_COPY) && !defined(GPU_EMULATED)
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

inline int tensor_copy_generation(const hipFuncAttributes &kernel) {
  return kernel.ptxVersion >= 90 ? kernel.binaryVersion : 0;
}

// Code for older chips is compiled too, and never launched.
#if __CUDA_ARCH__ >= 900
#define HOPPER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define HOPPER_ASM(...)
#endif

// On sm_120 a copy to the cluster's space becomes a system call with a stack. The block's own space
// can be named since CUDA 12.8.
#if CUDART_VERSION >= 12080
#define BOX_SPACE "shared::cta"
#else
#define BOX_SPACE "shared::cluster"
#endif

DEVICE void init_arrivals(Arrivals *arrivals) {
  HOPPER_ASM("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async.shared::cta;" ::"r"(
      shared_address(arrivals)) : "memory");
}

DEVICE bool leads_warp() {
  unsigned leads = 0;
  HOPPER_ASM("{.reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p;}" : "=r"(leads));
  return leads;
}

DEVICE void request_box(void *to, const TensorMap *map, int i, int j, int k, Arrivals *arrivals) {
  HOPPER_ASM("cp.async.bulk.tensor.4d." BOX_SPACE ".global.mbarrier::complete_tx::bytes"
             " [%0], [%1, {%2, %3, %4, 0}], [%5];" ::"r"(shared_address(to)),
             "l"(map), "r"(i), "r"(j), "r"(k), "r"(shared_address(arrivals)) : "memory");
}

DEVICE void announce_bytes(Arrivals *arrivals, int bytes) {
  HOPPER_ASM("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(arrivals)),
             "r"(bytes) : "memory");
}

DEVICE void await_boxes(Arrivals *arrivals, int round) {
  HOPPER_ASM(
      "{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again;}" ::
          "r"(shared_address(arrivals)),
      "r"(round & 1) : "memory");
}
#endif
