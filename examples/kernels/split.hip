// A variant in ordinary HIP: three launches, in blocks of three dimensions, under a launch bound
// that `sweep` can vary. Copy this folder, and name the copy in SW4CK_USER_KERNELS.
#include <hip/hip_runtime.h>

#include "kernels/gpu/tables.h"
#include "kernels/user.h"

constexpr int WIDTH = 32, HEIGHT = 4, DEPTH = 2, THREADS = WIDTH * HEIGHT * DEPTH;

template <int BOUND>
__global__ void __launch_bounds__(THREADS, BOUND) interior(Operands op, Span planes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int k = blockIdx.z * blockDim.z + threadIdx.z + planes.first;
  if (i >= op.nx || j >= op.ny || !holds(planes, k)) return;
  Vec terms = classic_terms(site_at(&op, nullptr, TOP, i, j, k), false); // J L u
  update_point(&op, offset_of(&op, i, j, k), terms, 1);
}

template <int SIDE, int BOUND>
__global__ void __launch_bounds__(THREADS, BOUND) boundary(Operands op, const Closure *closure) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int depth = blockIdx.z * blockDim.z + threadIdx.z;
  int k = SIDE == TOP ? depth : op.nz - 1 - depth;
  if (i >= op.nx || j >= op.ny) return;
  Vec terms = classic_terms(site_at(&op, closure, SIDE, i, j, k), true);
  update_point(&op, offset_of(&op, i, j, k), terms, 1);
}

static dim3 blocks_for(const Operands &op, int planes) {
  return dim3(ceil_div(op.nx, WIDTH), ceil_div(op.ny, HEIGHT), ceil_div(planes, DEPTH));
}

// Each gives NULL, or what went wrong. The program asks HIP whether a launch failed.
template <int BOUND> const char *launch_interior(const Application *application) {
  const Operands &op = *application->op;
  Span planes = planes_of(&op, CENTRED_PLANES);
  dim3 blocks = blocks_for(op, planes.count), threads(WIDTH, HEIGHT, DEPTH);
  if (planes.count > 0)
    interior<BOUND><<<blocks, threads, 0, (hipStream_t)application->stream>>>(op, planes);
  return nullptr;
}

template <int SIDE, int BOUND> const char *launch_boundary(const Application *application) {
  const Operands &op = *application->op;
  dim3 blocks = blocks_for(op, CLOSURE_PLANES), threads(WIDTH, HEIGHT, DEPTH);
  if (op.closed[SIDE])
    hipLaunchKernelGGL(HIP_KERNEL_NAME(boundary<SIDE, BOUND>), blocks, threads, 0,
                       (hipStream_t)application->stream, op,
                       &application->resident->closures[SIDE]);
  return nullptr;
}

// A kernel's name has numbers for its template arguments, as it has in the compiler's output.
#define WITH_BOUND(bound)                                                                          \
  VERSION(split, BLOCKS(WIDTH, HEIGHT, THREADS, bound),                                            \
          LAUNCH((launch_boundary<TOP, bound>), boundary<0, bound>),                               \
          LAUNCH(launch_interior<bound>, interior<bound>),                                         \
          LAUNCH((launch_boundary<BOTTOM, bound>), boundary<1, bound>))

REGISTER_VERSIONS(split, WITH_BOUND(1), WITH_BOUND(2), WITH_BOUND(4))
