// The classic variant: SW4CK's five launches, one point a thread, under several launch bounds.
#include "kernels/gpu/kernels.h"
#include "kernels/gpu/primitives.h"
#include "stencil/classic.h"

struct ClassicArguments {
  Operands op;
  Closure closure;
};

namespace {

// Blocks that lie above one another in a stack run together, and share their planes in L2.
constexpr int WIDTH = 32, HEIGHT = 4, DEPTH = 2, STACK = 3, THREADS = WIDTH * HEIGHT * DEPTH;
typedef void (*Kernel)(ClassicArguments);

template <int NUMBER> DEVICE void classic_block(const ClassicArguments &arguments) {
  const Operands &op = arguments.op;
  unsigned tiles_i = ceil_div(op.nx, WIDTH), tiles_j = ceil_div(op.ny, HEIGHT);
  unsigned stack = blockIdx.x / STACK, row = stack / tiles_i, thread = threadIdx.x;
  int i = stack % tiles_i * WIDTH + thread % WIDTH;
  int j = row % tiles_j * HEIGHT + thread / WIDTH % HEIGHT;
  int k = (row / tiles_j * STACK + blockIdx.x % STACK) * DEPTH + thread / (WIDTH * HEIGHT);
  Span planes = classic_planes(&op, NUMBER);
  if (i < op.nx && j < op.ny && k < planes.count)
    classic_point(&op, &arguments.closure, NUMBER, i, j, planes.first + k);
}

template <int NUMBER, Kernel KERNEL> int launch_classic(const Application *application) {
  ClassicArguments a = {*application->op,
                        application->closures[NUMBER == CLASSIC_BOTTOM ? BOTTOM : TOP]};
  int stacks = ceil_div(classic_planes(&a.op, NUMBER).count, STACK * DEPTH);
  if (stacks == 0) return hipSuccess;
  dim3 grid(ceil_div(a.op.nx, WIDTH) * ceil_div(a.op.ny, HEIGHT) * stacks * STACK);
  return launch(KERNEL, grid, dim3(THREADS), 0, (hipStream_t)application->stream, a);
}

const char *no_obstacle(const Operands *) { return nullptr; }

} // namespace

// X(number, name, blocks a compute unit that the compiler must leave room for)
#define FIVE(X, blocks)                                                                            \
  X(0, k1, blocks) X(1, k2, blocks) X(2, k3, blocks) X(3, k4, blocks) X(4, k5, blocks)
#define ALL_SETS(X) FIVE(X, 1) FIVE(X, 2) FIVE(X, 4)

#define NAME(name, blocks) sw4ck_classic_##name##_b##blocks
#define KERNEL(number, name, blocks)                                                               \
  extern "C" __global__ void BOUNDS(THREADS, blocks)                                               \
      NAME(name, blocks)(const IN_PLACE ClassicArguments arguments) {                              \
    classic_block<number>(arguments);                                                              \
  }
#define ENTRY(number, name, blocks)                                                                \
  {TEXT_OF(NAME(name, blocks)),                                                                    \
   number,                                                                                         \
   WIDTH,                                                                                          \
   HEIGHT,                                                                                         \
   THREADS,                                                                                        \
   READS_CACHED,                                                                                   \
   blocks,                                                                                         \
   0,                                                                                              \
   no_obstacle,                                                                                    \
   launch_classic<number, NAME(name, blocks)>},

ALL_SETS(KERNEL)

const GpuKernel *sw4ck_classic_kernels(void) {
  static const GpuKernel kernels[] = {ALL_SETS(ENTRY){}};
  return kernels;
}
