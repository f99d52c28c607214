// A kernel that spills for want of a launch bound. docs/spills.md follows it to its cure.
#include <hip/hip_runtime.h>

__global__ void relax(double *values, int rounds) {
  double kept[40];
#pragma unroll
  for (int n = 0; n < 40; n++) kept[n] = values[256 * n + threadIdx.x];
  for (int round = 0; round < rounds; round++)
#pragma unroll
    for (int n = 0; n < 40; n++) kept[n] = kept[n] * kept[(n + 7) % 40] + 1;
#pragma unroll
  for (int n = 0; n < 40; n++) values[256 * n + threadIdx.x] = kept[n];
}
