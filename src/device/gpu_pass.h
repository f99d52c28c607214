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
  int across = ceil_div(box.count[0] * box.count[1], PASS_THREADS), down = box.count[2];
  if (failure.code || across == 0 || down == 0) return all;
  if (has_totals) {
    across = min_int(across, MOST_TOTALLING_BLOCKS);
    down = min_int(down, MOST_TOTALLING_BLOCKS / across);
  }
  dim3 grid(across, min_int(down, MOST_BLOCKS_Y), ceil_div(down, MOST_BLOCKS_Y));
  gpu_check(launch(kernel, grid, dim3(PASS_THREADS), has_totals ? PASS_THREADS * sizeof(Totals) : 0,
                   gpu_queue, PassLaunch<Arguments>{*arguments, box, gpu_block_totals}),
            name);
  if (has_totals && CHECKED(hipStreamSynchronize(gpu_queue)))
    for (int block = 0; block < across * down; block++)
      merge_totals(&all, &gpu_block_totals[block]);
  return all;
}

// Only a pass with totals has fewer threads than points. The others have no loop, out of which the
// compiler would move more constants than there are scalar registers.
template <bool HAS_TOTALS, class Arguments, class Work>
DEVICE void run_pass(const PassLaunch<Arguments> &p, Work work) {
  const Box &box = p.box;
  Totals totals = no_totals();
  unsigned width = box.count[0], columns = width * box.count[1];
  for (unsigned n = blockIdx.x * PASS_THREADS + threadIdx.x; n < columns;
       n += gridDim.x * PASS_THREADS) {
    for (int k = blockIdx.y + blockIdx.z * MOST_BLOCKS_Y; k < box.count[2]; k += gridDim.y) {
      work(box.first[0] + n % width, box.first[1] + n / width, box.first[2] + k, &totals);
      if (!HAS_TOTALS) return;
    }
    if (!HAS_TOTALS) return;
  }
  if (HAS_TOTALS) merge_block(totals, &p.block_totals[blockIdx.x + blockIdx.y * gridDim.x]);
}

#define DEFINE_PASS(name, Arguments, has_totals)                                                   \
  extern "C" __global__ void BOUNDS(PASS_THREADS, 2)                                               \
      sw4ck_##name(const IN_PLACE PassLaunch<Arguments> p) {                                       \
    run_pass<has_totals>(p, [&](int i, int j, int k, Totals *totals) {                             \
      name##_run(&p.arguments, i, 1, j, k, totals);                                                \
    });                                                                                            \
  }                                                                                                \
  Totals name##_on_gpu(const Arguments *arguments, Box box) {                                      \
    return launch_pass(sw4ck_##name, #name, arguments, box, has_totals);                           \
  }
