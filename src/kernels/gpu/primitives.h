// What every GPU kernel builds on. Each vendor's primitives also have a plain form, for the other
// vendor and for the emulator.
#pragma once

#include "kernels/gpu/amd.h"
#include "kernels/gpu/nvidia.h"

// Registers cannot be indexed, so this calls work(n) with n a constant, which must be in the range.
template <int FIRST, int END, class Work> DEVICE void with_constant(int n, Work work) {
  if (wave_uniform(n + FIRST) == 2 * FIRST) {
    work(FIRST);
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
    // Merging branches that differ only in their registers would take a move for each register.
    asm volatile("// %0" ::"n"(FIRST));
#endif
  }
  if constexpr (FIRST + 1 < END) with_constant<FIRST + 1, END>(n, work);
}

template <auto KERNEL> bool uses_scratch() {
  hipFuncAttributes attributes;
  return hipFuncGetAttributes(&attributes, (const void *)KERNEL) == hipSuccess &&
         attributes.localSizeBytes > 0;
}
