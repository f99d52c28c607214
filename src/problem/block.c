#include "problem/fill_passes.h"
#include "stencil/closure.h"

// Before the arrays, which it aligns, and after them, where a row's last vector may reach.
enum { SLACK = 2 * MOST_LANES };

static ptrdiff_t round_up(ptrdiff_t n, ptrdiff_t multiple) {
  return (n + multiple - 1) / multiple * multiple;
}

Block plan_block(const Recipe *recipe, Span x, Span y, int spare, const Device *owner,
                 bool padded) {
  Operands op = {.nx = x.count,
                 .ny = y.count,
                 .nz = recipe->points[2],
                 .closed = {recipe->closed[TOP], recipe->closed[BOTTOM]}};
  // A GPU's copy engine wants rows on 16 bytes; a CPU wants them on cache lines, if that is cheap.
  int alignment = !padded ? 1 : owner->is_gpu || op.nx < 16 * MOST_LANES ? 2 : MOST_LANES;
  op.row = (int)round_up(op.nx + 2 * REACH, alignment);
  op.plane = (ptrdiff_t)op.row * (op.ny + 2 * REACH);
  op.component = op.plane * (op.nz + 2 * GHOST_PLANES);
  // Five cache lines past a whole page, so that the components of a point fall in different sets.
  if (padded && !owner->is_gpu) op.component = round_up(op.component, 512) + 40;
  size_t values = (COMPONENTS + spare) * op.component + op.row + op.ny + (ptrdiff_t)4 * SLACK;
  return (Block){.op = op, .origin = {x.first, y.first}, .bytes = values * sizeof(double)};
}

void allocate_block(Block *block, const Device *owner) {
  Operands *op = &block->op;
  block->memory = owner->allocate(block->bytes, ON_DEVICE);
  if (!block->memory) return;
  block->arrays =
      block->memory + SLACK + offset_of(op, owner->is_gpu ? REACH : 0, REACH, GHOST_PLANES);
  op->u = component_of(block, U);
  op->mu = component_of(block, MU);
  op->lambda = component_of(block, LAMBDA);
  op->metric = component_of(block, METRIC);
  op->jacobian = component_of(block, JACOBIAN);
  op->lu = component_of(block, LU);
  op->sy = block->memory + block->bytes / sizeof(double) - SLACK - op->ny;
  op->sx = op->sy - SLACK - op->row;
}

void make_closures(const Recipe *recipe, Closure closures[2]) {
  // LLNL's benchmark cuts its tables out of one array that counts in thousandths.
  enum { FIRST = 414, SECOND = 468, GHOST = 852, END = GHOST + CLOSURE_PLANES };
  double counting[END];
  for (int n = 0; n < END; n++) counting[n] = n / 1000.0;
  for (int side = TOP; side <= BOTTOM; side++)
    if (recipe->fill == SW4CK)
      sw4ck_import_closure(&closures[side],
                           &(sw4ck_closure){counting + SECOND, counting + FIRST, counting + GHOST});
    else
      sw4ck_sbp_closure(&closures[side], side == TOP);
}

void fill_block(const Recipe *recipe, const Block *block, Span components, const Device *owner) {
  static double sines[TABULATED_SINES];
  if (sines[1] == 0)
    for (int n = 0; n < TABULATED_SINES; n++) sines[n] = sin(0.001 * n);
  FillArguments arguments = {*recipe, *block, components, owner->is_gpu ? NULL : sines};
  (owner->is_gpu ? fill_arrays : fill_arrays_on_cpu)(&arguments, stored_box(&block->op));
}

bool find_fold(const Recipe *recipe, const Block *block, int place[3]) {
  const Earth *e = &recipe->earth;
  if (recipe->fill != ELASTIC || e->depth - fabs(e->height) - M_PI * fabs(e->warp) > 0)
    return false;
  // zr is monotonic in k, so it is least on the first plane or the last.
  int halo = recipe->periodic ? 0 : REACH;
  for (int j = block->origin[1] - halo; j < block->origin[1] + block->op.ny + halo; j++)
    for (int i = block->origin[0] - halo; i < block->origin[0] + block->op.nx + halo; i++)
      for (int k = 0; k < e->nz; k += e->nz - 1)
        if (!(place_of_point(e, i, j, k).zr > 0)) {
          place[0] = i;
          place[1] = j;
          place[2] = k;
          return true;
        }
  return false;
}
