// The tensor copy engine of NVIDIA's Hopper and later, which moves a box of an array into shared
// memory on one thread's request. Its portable form is Reads::STAGED in fused_reads.h.
#pragma once

#include "gpu/primitives.h"
#include "stencil/operands.h"
#include <stdint.h>

#if defined(__CUDACC__) && CUDART_VERSION >= 12050
#define HAS_TENSOR_COPY
#include <cudaTypedefs.h>
typedef CUtensorMap TensorMap;
#elif !defined(GPU_EMULATED)
struct TensorMap {};
#endif

// A field of `components` arrays from `corner`, the first point that the stencil can reach.
// Parts of a box that lie outside it are filled with zeros.
hipError_t map_tensor(TensorMap *map, const Operands &op, const double *corner, int components,
                      int box_width, int box_height);

// Whether this binary's code for the current device can use the engine.
bool has_tensor_copy(const hipFuncAttributes &kernel);

// One round: any threads request boxes, one announces their total size, all await them.
typedef unsigned long long Arrivals;
__device__ void init_arrivals(Arrivals *arrivals);
__device__ bool leads_warp();
__device__ void request_box(void *to, const TensorMap *map, int i, int j, int k,
                            Arrivals *arrivals);
__device__ void announce_bytes(Arrivals *arrivals, int bytes);
__device__ void await_boxes(Arrivals *arrivals, int round);

#if defined(HAS_TENSOR_COPY) && !defined(GPU_EMULATED)
inline hipError_t map_tensor(TensorMap *map, const Operands &op, const double *corner,
                             int components, int box_width, int box_height) {
  void *encode;
  RETURN_ON_ERROR(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000,
                                                   cudaEnableDefault));
  cuuint64_t size[] = {op.nx + 4ul, op.ny + 4ul, op.nz + 4ul, (cuuint64_t)components};
  cuuint64_t strides[] = {sizeof(double) * op.row, sizeof(double) * op.plane,
                          sizeof(double) * op.component};
  cuuint32_t box[] = {(cuuint32_t)box_width, (cuuint32_t)box_height, 1, (cuuint32_t)components};
  cuuint32_t steps[] = {1, 1, 1, 1};
  CUresult result = ((PFN_cuTensorMapEncodeTiled_v12000)encode)(
      map, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 4, (void *)corner, size, strides, box, steps,
      CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return result == CUDA_SUCCESS ? hipSuccess : hipErrorInvalidValue;
}

inline bool has_tensor_copy(const hipFuncAttributes &kernel) { return kernel.ptxVersion >= 90; }

// Code for older chips is compiled too, and never launched.
#if __CUDA_ARCH__ >= 900
#define HOPPER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define HOPPER_ASM(...)
#endif

DEVICE void init_arrivals(Arrivals *arrivals) {
  HOPPER_ASM("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async.shared::cta;" ::"r"(
                 shared_address(arrivals))
             : "memory");
}

DEVICE bool leads_warp() {
  unsigned leads = 0;
  HOPPER_ASM("{.reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p;}" : "=r"(leads));
  return leads;
}

DEVICE void request_box(void *to, const TensorMap *map, int i, int j, int k, Arrivals *arrivals) {
  HOPPER_ASM("cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
             " [%0], [%1, {%2, %3, %4, 0}], [%5];" ::"r"(shared_address(to)),
             "l"(map), "r"(i), "r"(j), "r"(k), "r"(shared_address(arrivals))
             : "memory");
}

DEVICE void announce_bytes(Arrivals *arrivals, int bytes) {
  HOPPER_ASM("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(arrivals)),
             "r"(bytes)
             : "memory");
}

DEVICE void await_boxes(Arrivals *arrivals, int round) {
  HOPPER_ASM(
      "{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again;}" ::
          "r"(shared_address(arrivals)),
      "r"(round & 1)
      : "memory");
}
#endif
