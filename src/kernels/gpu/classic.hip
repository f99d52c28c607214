// The classic variant: SW4CK's five launches, one point a thread, under several launch bounds.
#include "kernels/classic_stages.h"
#include "kernels/gpu/primitives.h"
#include "stencil/classic.h"

struct ClassicArguments {
  Operands op;
  Closure closure;
};

namespace {

// Blocks that lie above one another in a stack run together, and share their planes in L2.
constexpr int WIDTH = 32, HEIGHT = 4, DEPTH = 2, STACK = 3, THREADS = WIDTH * HEIGHT * DEPTH;

template <Planes PLANES, int COMPONENT>
DEVICE void classic_block(const ClassicArguments &arguments) {
  Operands op = arguments.op;
  if (PLANES != CENTRED_PLANES) settle(op.plane); // frees the scalar registers of its multiples
  unsigned tiles_i = ceil_div(op.nx, WIDTH), tiles_j = ceil_div(op.ny, HEIGHT);
  unsigned stack = blockIdx.x / STACK, row = stack / tiles_i, thread = threadIdx.x;
  int i = stack % tiles_i * WIDTH + thread % WIDTH;
  int j = row % tiles_j * HEIGHT + thread / WIDTH % HEIGHT;
  int k = (row / tiles_j * STACK + blockIdx.x % STACK) * DEPTH + thread / (WIDTH * HEIGHT);
  Span planes = planes_of(&op, PLANES);
  if (i < op.nx && j < op.ny && k < planes.count)
    classic_point(&op, &arguments.closure, PLANES, COMPONENT, i, j, planes.first + k);
}

template <Planes PLANES, void (*KERNEL)(ClassicArguments)>
const char *launch_classic(const Application *application) {
  ClassicArguments a = {*application->op,
                        application->closures[PLANES == BOTTOM_PLANES ? BOTTOM : TOP]};
  int stacks = ceil_div(planes_of(&a.op, PLANES).count, STACK * DEPTH);
  if (stacks == 0) return nullptr;
  dim3 grid(ceil_div(a.op.nx, WIDTH) * ceil_div(a.op.ny, HEIGHT) * stacks * STACK);
  return error_text(launch(KERNEL, grid, dim3(THREADS), 0, (hipStream_t)application->stream, a));
}

} // namespace

// X(blocks a compute unit that the compiler must leave room for)
#define ALL_BOUNDS(X) X(1) X(2) X(4)

#define NAME(stage, blocks) sw4ck_classic_##stage##_b##blocks
#define KERNEL(stage, planes, component, blocks)                                                   \
  extern "C" __global__ void BOUNDS(THREADS, blocks)                                               \
      NAME(stage, blocks)(const IN_PLACE ClassicArguments arguments) {                             \
    classic_block<planes, component>(arguments);                                                   \
  }
#define KERNELS(blocks) CLASSIC_STAGES(KERNEL, blocks)
ALL_BOUNDS(KERNELS)

#define STAGE(stage, planes, component, blocks)                                                    \
  {TEXT_OF(NAME(stage, blocks)), planes, component, launch_classic<planes, NAME(stage, blocks)>},
#define ENTRY(blocks)                                                                              \
  {.variant = "classic",                                                                           \
   .on_gpu = true,                                                                                 \
   .shape = {.width = WIDTH, .height = HEIGHT, .threads = THREADS, .min_blocks = blocks},          \
   .operations = {CLASSIC_CENTRED_OPERATIONS, CLASSIC_CLOSURE_OPERATIONS},                         \
   .is_for_study = (blocks) > 1,                                                                   \
   .stage_count = 5,                                                                               \
   .stages = {CLASSIC_STAGES(STAGE, blocks)}},

KERNEL_LIST(gpu_classic) {
  static const Kernel list[] = {ALL_BOUNDS(ENTRY){}};
  return list;
}
