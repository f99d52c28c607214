// The GPU's side of pass.h.
#pragma once

#include "device/gpu_queue.h"

enum { PASS_THREADS = 256, MOST_TOTALLING_BLOCKS = 2048, MOST_BLOCKS_Y = 65535 };
extern Totals *gpu_block_totals; // in pinned host memory

template <class Arguments> struct PassLaunch {
  Arguments arguments;
  Box box;
  Totals *block_totals;
};

// Through shared memory, which assumes no wavefront width.
DEVICE void merge_block(Totals totals, Totals *result) {
  Totals *all = static_cast<Totals *>(shared_memory());
  all[threadIdx.x] = totals;
  for (unsigned half = PASS_THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) merge_totals(&all[threadIdx.x], &all[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) *result = all[0];
}

template <class Arguments>
Totals launch_pass(void (*kernel)(PassLaunch<Arguments>), const char *name,
                   const Arguments *arguments, Box box, bool has_totals) {
  Totals all = no_totals();
  int across = ceil_div(box.count[0] * box.count[1], PASS_THREADS),
      down = min_int(box.count[2], MOST_BLOCKS_Y);
  if (failure.code || across == 0 || down == 0) return all;
  if (has_totals) {
    across = min_int(across, MOST_TOTALLING_BLOCKS);
    down = min_int(down, MOST_TOTALLING_BLOCKS / across);
  }
  gpu_check(launch(kernel, dim3(across, down), dim3(PASS_THREADS),
                   has_totals ? PASS_THREADS * sizeof(Totals) : 0, gpu_queue,
                   PassLaunch<Arguments>{*arguments, box, gpu_block_totals}),
            name);
  if (has_totals && CHECKED(hipStreamSynchronize(gpu_queue)))
    for (int block = 0; block < across * down; block++)
      merge_totals(&all, &gpu_block_totals[block]);
  return all;
}

#define DEFINE_PASS(name, Arguments, has_totals)                                                   \
  extern "C" __global__ void BOUNDS(PASS_THREADS, 2)                                               \
      sw4ck_##name(const IN_PLACE PassLaunch<Arguments> p) {                                       \
    Totals totals = no_totals();                                                                   \
    unsigned width = p.box.count[0], columns = width * p.box.count[1];                             \
    ROLLED                                                                                         \
    for (unsigned n = blockIdx.x * PASS_THREADS + threadIdx.x; n < columns;                        \
         n += gridDim.x * PASS_THREADS)                                                            \
      ROLLED                                                                                       \
    for (int k = blockIdx.y; k < p.box.count[2]; k += gridDim.y)                                   \
      name##_run(&p.arguments, p.box.first[0] + n % width, 1, p.box.first[1] + n / width,          \
                 p.box.first[2] + k, &totals);                                                     \
    if (has_totals) merge_block(totals, &p.block_totals[blockIdx.x + blockIdx.y * gridDim.x]);     \
  }                                                                                                \
  Totals name##_on_gpu(const Arguments *arguments, Box box) {                                      \
    return launch_pass(sw4ck_##name, #name, arguments, box, has_totals);                           \
  }
