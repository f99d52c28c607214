// A plain kernel to copy: one point a thread, straight from the formulas. To make a variant of your
// own, copy this file within its folder and change the word in its name, there and all through it.
#include "kernels/user.h"

// The half of the planes that is nearer to `side`. Halves let a GPU's arguments, which may have
// 4 KB, hold the tables of one closure at a time.
typedef struct {
  Operands op;
  Closure closure;
  int side;
  Span planes;
} sample_half;

static sample_half half_of(const Application *application, int side) {
  const Operands *op = application->op;
  Span planes = {side == TOP ? 0 : planes_of_side(op, TOP), planes_of_side(op, side)};
  sample_half half = {*op, application->closures[side], side, planes};
  return half;
}

POINTWISE void compute_point(const sample_half *half, int i, int j, int k) {
  const Operands *op = &half->op;
  Site site = site_at(op, &half->closure, half->side, i, j, k);
  Vec terms; // J L u
  if (op->closed[half->side] && site.depth < CLOSURE_PLANES)
    terms = classic_terms(site, true);
  else
    terms = classic_terms(site_at(op, NULL, TOP, i, j, k), false);
  update_point(op, offset_of(op, i, j, k), terms, 1);
}

#ifdef ON_GPU

enum { WIDTH = 32, HEIGHT = 8, THREADS = WIDTH * HEIGHT, MIN_BLOCKS = 1 };

extern "C" __global__ void BOUNDS(THREADS, MIN_BLOCKS)
    sw4ck_sample(const IN_PLACE sample_half half) {
  unsigned tiles_i = ceil_div(half.op.nx, WIDTH), tiles_j = ceil_div(half.op.ny, HEIGHT);
  int i = blockIdx.x % tiles_i * WIDTH + threadIdx.x % WIDTH;
  int j = blockIdx.x / tiles_i % tiles_j * HEIGHT + threadIdx.x / WIDTH;
  int k = half.planes.first + blockIdx.x / tiles_i / tiles_j;
  if (i < half.op.nx && j < half.op.ny) compute_point(&half, i, j, k);
}

static const char *apply_half(const sample_half *half, void *stream) {
  dim3 blocks(ceil_div(half->op.nx, WIDTH) * ceil_div(half->op.ny, HEIGHT) * half->planes.count);
  return error_text(launch(sw4ck_sample, blocks, dim3(THREADS), 0, (hipStream_t)stream, *half));
}

#else

static const char *apply_half(const sample_half *half, void *stream) {
  (void)stream;
#pragma omp parallel for collapse(2)
  for (int k = half->planes.first; k < half->planes.first + half->planes.count; k++)
    for (int j = 0; j < half->op.ny; j++)
      for (int i = 0; i < half->op.nx; i++) compute_point(half, i, j, k);
  return NULL;
}

#endif

// Gives NULL, or what went wrong.
static const char *apply(const Application *application) {
  const char *error = NULL;
  for (int side = TOP; side <= BOTTOM && !error; side++) {
    sample_half half = half_of(application, side);
    if (half.planes.count > 0) error = apply_half(&half, application->stream);
  }
  return error;
}

REGISTER_KERNEL(sample, apply, .width = WIDTH, .height = HEIGHT, .threads = THREADS,
                .min_blocks = MIN_BLOCKS)
