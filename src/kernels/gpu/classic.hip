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

template <Geometry GEOMETRY, Planes PLANES, int COMPONENT>
DEVICE void classic_block(const ClassicArguments &arguments) {
  Operands op = arguments.op;
  if (PLANES != CENTRED_PLANES)
    pin_register(op.plane); // frees the scalar registers of its multiples
  unsigned tiles_i = ceil_div(op.nx, WIDTH), tiles_j = ceil_div(op.ny, HEIGHT);
  unsigned stack = blockIdx.x / STACK, row = stack / tiles_i, thread = threadIdx.x;
  int i = stack % tiles_i * WIDTH + thread % WIDTH;
  int j = row % tiles_j * HEIGHT + thread / WIDTH % HEIGHT;
  int k = (row / tiles_j * STACK + blockIdx.x % STACK) * DEPTH + thread / (WIDTH * HEIGHT);
  Span planes = planes_of(&op, PLANES);
  if (i < op.nx && j < op.ny && k < planes.count)
    classic_point(&op, GEOMETRY, &arguments.closure, PLANES, COMPONENT, i, j, planes.first + k);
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

// X(blocks a compute unit that the compiler must leave room for, geometry, suffix of the names)
#define ALL_SETS(X)                                                                                \
  X(1, CURVILINEAR, ) X(2, CURVILINEAR, ) X(4, CURVILINEAR, ) X(1, CARTESIAN, _cartesian)

#define NAME(stage, blocks, suffix) sw4ck_classic_##stage##_b##blocks##suffix
#define KERNEL(stage, planes, component, blocks, geometry, suffix)                                 \
  extern "C" __global__ void BOUNDS(THREADS, blocks)                                               \
      NAME(stage, blocks, suffix)(const IN_PLACE ClassicArguments arguments) {                     \
    classic_block<geometry, planes, component>(arguments);                                         \
  }
#define KERNELS(...) CLASSIC_STAGES(KERNEL, __VA_ARGS__)
ALL_SETS(KERNELS)

#define STAGE(stage, planes, component, blocks, suffix)                                            \
  {TEXT_OF(NAME(stage, blocks, suffix)), planes, component,                                        \
   launch_classic<planes, NAME(stage, blocks, suffix)>,                                            \
   uses_scratch<NAME(stage, blocks, suffix)>},
#define ENTRY(blocks, geometry_, suffix)                                                           \
  {.variant = "classic",                                                                           \
   .geometry = (geometry_),                                                                        \
   .on_gpu = true,                                                                                 \
   .shape = {.width = WIDTH, .height = HEIGHT, .threads = THREADS, .min_blocks = blocks},          \
   .operations = (geometry_) == CURVILINEAR                                                        \
                     ? Operations{CLASSIC_CENTRED_OPERATIONS, CLASSIC_CLOSURE_OPERATIONS}          \
                     : Operations{},                                                               \
   .is_for_study = (blocks) > 1,                                                                   \
   .stage_count = 5,                                                                               \
   .stages = {CLASSIC_STAGES(STAGE, blocks, suffix)}},

KERNEL_LIST(gpu_classic) {
  static const Kernel list[] = {ALL_SETS(ENTRY){}};
  return list;
}
