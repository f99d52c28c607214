// The other loops of SW4's time step on a GPU: damping, and the pointwise updates.
#include "kernels/gpu/primitives.h"
#include "kernels/registry.h"
#include "stencil/damping.h"
#include "stencil/linear_update.h"

namespace {

constexpr int WIDTH = 32, HEIGHT = 8, THREADS = WIDTH * HEIGHT, DAMPED_PLANES = 8;
constexpr int BLOCKS = IS_NVIDIA ? 2 : 1; // AMD's compiler would spill with two

// Most blocks lie outside the absorbing layers, and end having read only strengths.
template <Geometry GEOMETRY, int DAMPING_REACH> DEVICE void damping_block(const Damping &argument) {
  constexpr DampingForm FORM = {GEOMETRY, DAMPING_REACH};
  Damping d = argument;
  unsigned tiles_i = ceil_div(d.nx, WIDTH), tiles_j = ceil_div(d.ny, HEIGHT);
  unsigned row = blockIdx.x / tiles_i;
  int i = blockIdx.x % tiles_i * WIDTH + threadIdx.x % WIDTH;
  int j = row % tiles_j * HEIGHT + threadIdx.x / WIDTH, first = row / tiles_j * DAMPED_PLANES;
  if (i >= d.nx || j >= d.ny) return;
  bool damps[] = {damps_at(&d, FORM, 0, i), damps_at(&d, FORM, 1, j), false};
  ROLLED
  for (int k = first; k < min_int(first + DAMPED_PLANES, d.nz); k++) {
    damps[2] = damps_at(&d, FORM, 2, k);
    if (!damps[0] && !damps[1] && !damps[2]) continue;
    pin_register(d.row, d.plane, d.component); // or each multiple would keep registers all through
    double *next = d.next + (i + j * d.row + k * d.plane);
    Vec old = load_vec(next, d.component);
    pin_register(i, j);
    store_vec(next, d.component, vec_add(old, damping_change(&d, FORM, damps, i, j, k)));
  }
}

template <void (*FOURTH)(Damping), void (*SIXTH)(Damping)>
const char *launch_damping(const Application *application) {
  const Damping &d = *application->damping;
  dim3 grid(ceil_div(d.nx, WIDTH) * ceil_div(d.ny, HEIGHT) * ceil_div(d.nz, DAMPED_PLANES));
  return error_text(launch(d.reach == 2 ? FOURTH : SIXTH, grid, dim3(THREADS), 0,
                           (hipStream_t)application->stream, d));
}

} // namespace

#define DAMPING_KERNEL(name, geometry, reach)                                                      \
  extern "C" __global__ void BOUNDS(THREADS, BLOCKS) name(const IN_PLACE Damping damping) {        \
    damping_block<geometry, reach>(damping);                                                       \
  }
DAMPING_KERNEL(sw4ck_damping_4, CURVILINEAR, 2)
DAMPING_KERNEL(sw4ck_damping_6, CURVILINEAR, 3)
DAMPING_KERNEL(sw4ck_damping_4_cartesian, CARTESIAN, 2)
DAMPING_KERNEL(sw4ck_damping_6_cartesian, CARTESIAN, 3)

// The result may be one of the terms, so all loads come first, where they can overlap.
extern "C" __global__ void BOUNDS(THREADS, BLOCKS)
    sw4ck_update_fields(const IN_PLACE LinearUpdate c) {
  ptrdiff_t point = (ptrdiff_t)blockIdx.x * THREADS + threadIdx.x;
  if (point >= c.points) return;
  store_vec(c.result + point, c.points,
            vec(combined(&c, 0, point), combined(&c, 1, point), combined(&c, 2, point)));
}

static const char *launch_update(const Application *application) {
  dim3 grid((application->update->points + THREADS - 1) / THREADS);
  return error_text(launch(sw4ck_update_fields, grid, dim3(THREADS), 0,
                           (hipStream_t)application->stream, *application->update));
}

#define ENTRY(variant_, operation_, geometry_, name, ...)                                          \
  {                                                                                                \
    .variant = (variant_), .operation = (operation_), .geometry = (geometry_), .on_gpu = true,     \
    .shape = {.width = WIDTH, .height = HEIGHT, .threads = THREADS, .min_blocks = BLOCKS},         \
    .stage_count = 1, .stages = {                                                                  \
      {#name, ALL_PLANES, ALL_COMPONENTS, __VA_ARGS__}                                             \
    }                                                                                              \
  }

KERNEL_LIST(gpu_step_loops) {
  static const Kernel list[] = {
      ENTRY("damping", DAMP, CURVILINEAR, sw4ck_damping_4,
            launch_damping<sw4ck_damping_4, sw4ck_damping_6>),
      ENTRY("damping", DAMP, CARTESIAN, sw4ck_damping_4_cartesian,
            launch_damping<sw4ck_damping_4_cartesian, sw4ck_damping_6_cartesian>),
      ENTRY("update", UPDATE, CURVILINEAR, sw4ck_update_fields, launch_update),
      {}};
  return list;
}
