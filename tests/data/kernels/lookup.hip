// A private array that a loop indexes, and a function that is not inlined. Each has a cure.
#ifdef __HIP__
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define DEVICE __attribute__((device))
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define KERNEL extern "C" __global__ void
#define DEVICE __device__
#define THREAD threadIdx.x
#endif
#ifndef UNROLLING
#define UNROLLING 1
#endif
#ifndef INLINING
#define INLINING noinline
#endif

constexpr int SIZE = 96, TRIPS = UNROLLING;

KERNEL lookup(const float *in, float *out) {
  float table[SIZE], sum = 0;
#pragma unroll
  for (int n = 0; n < SIZE; n++) table[n] = in[THREAD + 256 * n];
#pragma unroll TRIPS
  for (int n = 0; n < SIZE; n++) sum = sum * table[n] + table[SIZE - 1 - n];
  out[THREAD] = sum;
}

constexpr int ROW = 12;

static DEVICE __attribute__((INLINING)) inline void fetch(float *row, const float *in) {
#pragma unroll
  for (int n = 0; n < ROW; n++) row[n] = in[256 * n];
}

KERNEL caller(const float *in, float *out) {
  float row[ROW];
  fetch(row, in + THREAD);
  out[THREAD] = row[0] * row[ROW - 1];
}
