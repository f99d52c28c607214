// Windows on the GPU, one point a thread.
#include "kernels/gpu/primitives.h"
#include "kernels/registry.h"
#include "stencil/window.h"

struct WindowArguments {
  Operands op;
  Window window;
  bool is_short;
  Closure closure;
};

namespace {

constexpr int WIDTH = 32, HEIGHT = 8, THREADS = WIDTH * HEIGHT;

template <Geometry GEOMETRY> DEVICE void window_block(const WindowArguments &arguments) {
  Operands op = arguments.op;
  pin_register(op.plane); // frees the scalar registers of its multiples
  unsigned tiles_i = ceil_div(op.nx, WIDTH);
  int i = blockIdx.x % tiles_i * WIDTH + threadIdx.x % WIDTH;
  int j = blockIdx.x / tiles_i * HEIGHT + threadIdx.x / WIDTH;
  if (i >= op.nx || j >= op.ny) return;
  auto change_with = [&](bool is_short) INLINED_LAMBDA {
    Site site = window_site(&op, GEOMETRY, &arguments.window, &arguments.closure, is_short, i, j);
    return increment_at(site, classic_terms(site, true));
  };
  Vec change = arguments.is_short ? change_with(true) : change_with(false);
  update_window(&op, &arguments.window, i, j, change, 1);
}

template <void (*KERNEL)(WindowArguments)>
const char *launch_window(const Application *application) {
  const Closure &closure = application->closures[application->window.side];
  WindowArguments a = {*application->op, application->window, has_short_first_row(&closure),
                       closure};
  dim3 grid(ceil_div(a.op.nx, WIDTH) * ceil_div(a.op.ny, HEIGHT));
  return error_text(launch(KERNEL, grid, dim3(THREADS), 0, (hipStream_t)application->stream, a));
}

} // namespace

#define ALL_WINDOWS(X) X(sw4ck_window_curvilinear, CURVILINEAR) X(sw4ck_window_cartesian, CARTESIAN)

#define KERNEL(name, geometry_)                                                                    \
  extern "C" __global__ void BOUNDS(THREADS, 1) name(const IN_PLACE WindowArguments arguments) {   \
    window_block<geometry_>(arguments);                                                            \
  }
ALL_WINDOWS(KERNEL)

#define ENTRY(name, geometry_)                                                                     \
  {.variant = "window",                                                                            \
   .operation = BOUNDARY_PLANE,                                                                    \
   .geometry = (geometry_),                                                                        \
   .on_gpu = true,                                                                                 \
   .shape = {.width = WIDTH, .height = HEIGHT, .threads = THREADS, .min_blocks = 1},               \
   .stage_count = 1,                                                                               \
   .stages = {{#name, ALL_PLANES, ALL_COMPONENTS, launch_window<name>}}},

KERNEL_LIST(gpu_window) {
  static const Kernel list[] = {ALL_WINDOWS(ENTRY){}};
  return list;
}
