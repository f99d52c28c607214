// Windows on the GPU, one point a thread. A tile shares its fluxes, as a plane of a march does.
#include "kernels/gpu/tables.h"
#include "kernels/gpu/terms.h"
#include "kernels/registry.h"
#include "stencil/window.h"

struct WindowArguments {
  Operands op;
  Window window;
  bool is_short, has_resident_tables;
  TableSource<Closure> closure; // its flag says whether it is short
};

namespace {

constexpr int WIDTH = 32, HEIGHT = 8, THREADS = WIDTH * HEIGHT;
using T = Tile<WIDTH, HEIGHT, CURVILINEAR, false>;
struct Fluxes {
  double values[3 * T::FLUX_CELLS];
};

template <Geometry GEOMETRY>
DEVICE void window_tile(const WindowArguments &a, const Closure *closure, bool is_short) {
  Operands op = a.op;
  pin_register(op.plane); // frees the scalar registers of its multiples
  double *fluxes = static_cast<Fluxes *>(shared_memory())->values;
  unsigned tiles_i = ceil_div(op.nx, WIDTH);
  int i = blockIdx.x % tiles_i * WIDTH, j = blockIdx.x / tiles_i * HEIGHT;
  Terms<T> cells;
  Place rim = rim_place<T>(threadIdx.x), own = cells.map_thread(threadIdx.x, rim);
  auto site_on = [&](Place p) INLINED_LAMBDA {
    return window_site(&op, GEOMETRY, &a.window, closure, is_short, i + p.x, j + p.y);
  };
  // A flux is needed up to two points past the grid in its own direction, and no further across it.
  auto publish = [&](Place p, bool along_q, int cell) INLINED_LAMBDA {
    schedule_barrier();
    if (i + p.x < op.nx + !along_q * REACH && j + p.y < op.ny + along_q * REACH)
      store_vec(fluxes + cell, T::FLUX_CELLS, flux_along(site_on(p), true, along_q));
  };
  if (cells.on_rim) publish(rim, cells.rim_along_q, cells.rim_cell);
  publish(own, false, cells.p_cell);
  publish(own, true, cells.q_cell);
  __syncthreads();
  if (i + own.x >= op.nx || j + own.y >= op.ny) return;
  Site site = site_on(own);
  auto terms = [&](bool along_q) INLINED_LAMBDA {
    Vec line[5];
    load_line(line, fluxes + (along_q ? cells.q_cell : cells.p_cell), along_q ? WIDTH : 1,
              T::FLUX_CELLS);
    Vec sum = first_difference(line);
    pin_and_fence(sum);
    sum = vec_add(stiffness_terms(site, along_q), sum);
    pin_and_fence(sum);
    return sum;
  };
  Vec sum = closure_vertical_terms(site);
  pin_and_fence(sum);
  Vec along_p = terms(false);
  sum = add_horizontal(op.sx[site.i], along_p, op.sy[site.j], terms(true), sum);
  update_window(&op, &a.window, site.i, site.j, increment_at(site, sum), 1);
}

template <Geometry GEOMETRY> DEVICE void window_block(const WindowArguments &a) {
  const auto &source = uncopied(&a)->closure;
  const Closure *closure = source.address(a.has_resident_tables);
  if (a.has_resident_tables ? *in_constant_memory(source.runs_if) : a.is_short)
    window_tile<GEOMETRY>(a, closure, true);
  else
    window_tile<GEOMETRY>(a, closure, false);
}

template <void (*KERNEL)(WindowArguments)>
const char *launch_window(const Application *application) {
  int side = application->window.side;
  WindowArguments a = {*application->op, application->window};
  if (const ResidentTables *resident = application->resident) {
    a.has_resident_tables = true;
    a.closure.resident = &resident->closures[side];
    a.closure.runs_if = &resident->has_short_first_row[side];
  } else {
    a.closure.given = application->closures[side];
    a.is_short = has_short_first_row(&a.closure.given);
  }
  dim3 grid(ceil_div(a.op.nx, WIDTH) * ceil_div(a.op.ny, HEIGHT));
  return error_text(
      launch(KERNEL, grid, dim3(THREADS), sizeof(Fluxes), (hipStream_t)application->stream, a));
}

} // namespace

constexpr int WINDOW_BLOCKS = IS_NVIDIA ? 2 : 1; // AMD's compiler would spill with two

#define ALL_WINDOWS(X) X(sw4ck_window_curvilinear, CURVILINEAR) X(sw4ck_window_cartesian, CARTESIAN)

#define KERNEL(name, geometry_)                                                                    \
  extern "C" __global__ void BOUNDS(THREADS, WINDOW_BLOCKS)                                        \
      name(const IN_PLACE WindowArguments arguments) {                                             \
    window_block<geometry_>(arguments);                                                            \
  }
ALL_WINDOWS(KERNEL)

#define ENTRY(name, geometry_)                                                                     \
  {.variant = "window",                                                                            \
   .operation = BOUNDARY_PLANE,                                                                    \
   .geometry = (geometry_),                                                                        \
   .on_gpu = true,                                                                                 \
   .shape = {.width = WIDTH,                                                                       \
             .height = HEIGHT,                                                                     \
             .threads = THREADS,                                                                   \
             .min_blocks = WINDOW_BLOCKS,                                                          \
             .shared_bytes = sizeof(Fluxes)},                                                      \
   .stage_count = 1,                                                                               \
   .stages = {{#name, ALL_PLANES, ALL_COMPONENTS, launch_window<name>}}},

KERNEL_LIST(gpu_window) {
  static const Kernel list[] = {ALL_WINDOWS(ENTRY){}};
  return list;
}
