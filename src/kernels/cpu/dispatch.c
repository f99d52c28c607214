#include "kernels/cpu/kernels.h"

extern const CpuKernels sw4ck_cpu_lanes_2, sw4ck_cpu_lanes_4, sw4ck_cpu_lanes_8;

const CpuKernels *sw4ck_cpu_kernels(int index) {
  const CpuKernels *usable[4];
  int count = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) usable[count++] = &sw4ck_cpu_lanes_8;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    usable[count++] = &sw4ck_cpu_lanes_4;
#endif
  usable[count++] = &sw4ck_cpu_lanes_2;
  usable[count++] = &sw4ck_cpu_lanes_1;
  return index < count ? usable[index] : NULL;
}
