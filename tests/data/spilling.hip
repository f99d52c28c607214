// Kernels that spill in known places, for the tests of `sw4ck resources`. They need no headers, and
// compile as HIP and as CUDA.
#ifdef __HIP__
#define GLOBAL __attribute__((global))
#define BOUND_OF(threads, waves, ...)                                                              \
  __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(waves)))
#define __launch_bounds__(...) BOUND_OF(__VA_ARGS__, 1, )
#define DEVICE __attribute__((device, always_inline)) inline
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define GLOBAL __global__
#define DEVICE __device__ __forceinline__
#define THREAD threadIdx.x
#endif
#ifndef BOUND
#define BOUND __launch_bounds__(1024)
#endif
#ifndef KEPT
#define KEPT 80
#endif

DEVICE double mix(double a, double b) { return a * b + 1; }

extern "C" GLOBAL void BOUND crowded(double *values, int rounds) {
  double kept[KEPT];
#pragma unroll
  for (int n = 0; n < KEPT; n++) kept[n] = values[n * 1024 + THREAD];
#pragma unroll 1
  for (int outer = 0; outer < rounds; outer++) {
#pragma unroll 1
    for (int inner = 0; inner < outer; inner++) {
#pragma unroll
      for (int n = 0; n < KEPT; n++) kept[n] = mix(kept[n], kept[(n + 7) % KEPT]);
    }
    kept[0] += values[outer];
  }
#pragma unroll
  for (int n = 0; n < KEPT; n++) values[n * 1024 + THREAD] = kept[n];
}

extern "C" GLOBAL void __launch_bounds__(256) roomy(double *values) {
  values[THREAD] = mix(values[THREAD], 3);
}
