#include "problem/block.h"
#include "kernels/cpu/widths.h"
#include <stdlib.h>

// Before the arrays, which it aligns, and after them, where a row's last vector may reach.
enum { SLACK = 2 * MOST_LANES };

// In values: a line of a GPU's second cache, and a sector of one.
enum { GPU_LINE = 16, GPU_SECTOR = 4 };

// Rows start on cache lines where they are long enough for that to be cheap.
static int row_alignment(int nx) {
  bool is_long = nx >= 16 * MOST_LANES;
  if (device->is_gpu) return is_long ? GPU_LINE : GPU_SECTOR;
  return is_long ? MOST_LANES : 2;
}

static ptrdiff_t round_up(ptrdiff_t n, ptrdiff_t multiple) {
  return (n + multiple - 1) / multiple * multiple;
}

// A terrain's three lists are one piece of memory.
static size_t terrain_bytes(const Operands *op) {
  Box stored = stored_box(op);
  return sizeof(Profiles) * (stored.count[0] + stored.count[1]) + sizeof(Level) * stored.count[2];
}

static Terrain terrain_in(const Operands *op, void *memory) {
  Box stored = stored_box(op);
  Profiles *x = memory, *y = x + stored.count[0];
  return (Terrain){{x + REACH, y + REACH}, (Level *)(y + stored.count[1]) + GHOST_PLANES};
}

static void *memory_of(Terrain terrain) {
  return terrain.along[0] ? terrain.along[0] - REACH : NULL;
}

Block plan_block(const Recipe *recipe, Span x, Span y, int spare_components, bool padded) {
  Operands op = {.nx = x.count,
                 .ny = y.count,
                 .nz = recipe->points[2],
                 .closed = {recipe->closed[TOP], recipe->closed[BOTTOM]},
                 .geometry = recipe->geometry,
                 .over_cell_area = 1 / (recipe->spacing * recipe->spacing)};
  op.row = (int)round_up(op.nx + 2 * REACH, padded ? row_alignment(op.nx) : 1);
  op.plane = (ptrdiff_t)op.row * (op.ny + 2 * REACH);
  op.component = op.plane * (op.nz + 2 * GHOST_PLANES);
  // Five cache lines past a whole page, so that the components of a point fall in different sets.
  if (padded && !device->is_gpu) op.component = round_up(op.component, 512) + 40;
  size_t values = (components_of(op.geometry) + spare_components) * op.component + op.row + op.ny +
                  op.nz + (ptrdiff_t)5 * SLACK + GPU_LINE;
  return (Block){.op = op, .origin = {x.first, y.first}, .bytes = values * sizeof(double)};
}

double *lay_out_fields(Operands *op, double *first) {
  op->u = first + U * op->component;
  op->mu = first + MU * op->component;
  op->lambda = first + LAMBDA * op->component;
  op->metric = op->geometry == CURVILINEAR ? first + METRIC * op->component : NULL;
  op->jacobian = op->geometry == CURVILINEAR ? first + JACOBIAN * op->component : NULL;
  op->lu = first + (components_of(op->geometry) - 3) * op->component;
  return op->lu + 3 * op->component;
}

static void survey_terrain(Block *block, const Recipe *recipe) {
  const Operands *op = &block->op;
  const Earth *e = &recipe->earth;
  Box stored = stored_box(op);
  block->survey = terrain_in(op, allocate(1, terrain_bytes(op)));
  for (int d = 0; d < 2; d++)
    for (int n = -REACH; n < stored.count[d] - REACH; n++)
      block->survey.along[d][n] =
          profiles_at(e, wrapped_index(recipe, block->origin[d] + n, d) * e->h, d);
  for (int k = -GHOST_PLANES; k < op->nz + GHOST_PLANES; k++)
    block->survey.levels[k] = level_at(e, k);
  void *memory = device->allocate(terrain_bytes(op), ON_DEVICE);
  if (!memory) return;
  block->terrain = terrain_in(op, memory);
  device->copy(memory, memory_of(block->survey), terrain_bytes(op));
}

static void tabulate_sines(Block *block, const Recipe *recipe) {
  const int *points = recipe->points;
  int count = max_int(points[0], max_int(points[1], points[2])) + 2 * GHOST_PLANES;
  block->host_sines = allocate(count, sizeof(double));
  for (int n = 0; n < count; n++) block->host_sines[n] = sin(0.001 * n);
  block->sines = device->allocate(count * sizeof(double), ON_DEVICE);
  device->copy(block->sines, block->host_sines, count * sizeof(double));
}

// A GPU's tile fetches u and the medium with its halo, which starts a line. It uses J and lu
// without, so these move on until the tile itself does.
static void align_targets(Block *block) {
  enum { SHIFT = GPU_LINE - REACH };
  if (block->op.jacobian) block->op.jacobian += SHIFT;
  block->op.lu += SHIFT;
  block->spare += SHIFT;
}

void allocate_block(Block *block, const Recipe *recipe) {
  Operands *op = &block->op;
  if (recipe->fill == ELASTIC) survey_terrain(block, recipe);
  if (recipe->fill == SW4CK) tabulate_sines(block, recipe);
  block->memory = device->allocate(block->bytes, ON_DEVICE);
  if (!block->memory) return;
  block->spare = lay_out_fields(
      op, block->memory + SLACK + offset_of(op, device->is_gpu ? REACH : 0, REACH, GHOST_PLANES));
  if (device->is_gpu) align_targets(block);
  size_t values = block->bytes / sizeof(double);
  op->sy = block->memory + values - SLACK - op->ny;
  op->sx = op->sy - SLACK - op->row;
  op->sz = op->sx - SLACK - op->nz;
}

void release_block(Block *block) {
  device->release(block->memory, ON_DEVICE);
  device->release(memory_of(block->terrain), ON_DEVICE);
  device->release(block->sines, ON_DEVICE);
  free(memory_of(block->survey));
  free(block->host_sines);
  *block = (Block){0};
}

// An elastic fill's planes are grid.depth / (nz - 1) apart, which on a Cartesian grid is a stretch.
static double stretch_of(const Recipe *recipe, int direction, int unwrapped) {
  const Earth *e = &recipe->earth;
  int index = direction < 2 ? wrapped_index(recipe, unwrapped, direction) : unwrapped;
  int stored = index + (direction < 2 ? REACH : GHOST_PLANES);
  if (recipe->fill == ELASTIC)
    return direction < 2 ? stretch_at(e, index, direction) : e->h * (e->nz - 1) / e->depth;
  if (recipe->fill != SW4CK) return random_value(recipe->seed, STREAM_STRETCH + direction, stored);
  double position = stored; // in a list of all three directions' factors
  for (int d = 0; d < direction; d++) position += recipe->points[d] + 2 * REACH;
  return position / 1000;
}

// The factors from global index `first` on.
static void fill_stretching(const Recipe *recipe, int direction, int first, int count, double *to) {
  for (int n = 0; n < count; n++) to[n] = stretch_of(recipe, direction, first + n);
}

static double *stretching_in(const Operands *op, int direction) {
  return (double *)(direction == 0 ? op->sx : direction == 1 ? op->sy : op->sz);
}

static void name_fields(FillArguments *a, unsigned set) {
  const Operands *op = &a->op;
  const FieldLayout all[FIELDS] = {[FIELD_U] = {(double *)op->u, 3, STREAM_U},
                                   [FIELD_MU] = {(double *)op->mu, 1, STREAM_MU},
                                   [FIELD_LAMBDA] = {(double *)op->lambda, 1, STREAM_LAMBDA},
                                   [FIELD_METRIC] = {(double *)op->metric, 4, STREAM_METRIC},
                                   [FIELD_JACOBIAN] = {(double *)op->jacobian, 1, STREAM_JACOBIAN},
                                   [FIELD_LU] = {op->lu, 3, STREAM_LU}};
  for (int n = 0; n < FIELDS; n++)
    if (set >> n & 1) a->fields[n] = all[n];
}

static void fill_fields(FillArguments *a, unsigned set, Box box, bool on_host) {
  if (a->recipe.fill == ELASTIC && set & MEDIUM_FIELDS) {
    (on_host ? fill_earth_on_cpu : fill_earth)(a, box);
    set &= ~MEDIUM_FIELDS;
  }
  name_fields(a, set);
  if (a->recipe.fill == SW4CK)
    (on_host ? fill_sines_on_cpu : fill_sines)(a, box);
  else
    (on_host ? fill_random_on_cpu : fill_random)(a, box);
}

void fill_block(const Block *block, const Recipe *recipe, unsigned fields) {
  if (failure.code) return;
  const Operands *op = &block->op;
  Box stored = stored_box(op);
  for (int d = 0; d < 3; d++) {
    double *factors = allocate(stored.count[d], sizeof *factors);
    fill_stretching(recipe, d, (d < 2 ? block->origin[d] : 0) + stored.first[d], stored.count[d],
                    factors);
    device->copy(stretching_in(op, d) + stored.first[d], factors,
                 stored.count[d] * sizeof *factors);
    device->wait();
    free(factors);
  }
  FillArguments arguments = {.recipe = *recipe,
                             .op = *op,
                             .origin = {block->origin[0], block->origin[1], 0},
                             .terrain = block->terrain,
                             .sines = block->sines};
  fill_fields(&arguments, fields, stored, false);
}

void fill_patch(const Block *block, const Recipe *recipe, const Operands *patch,
                const int corner[3], Box box) {
  FillArguments arguments = {
      .recipe = *recipe,
      .op = *patch,
      .origin = {block->origin[0] + corner[0], block->origin[1] + corner[1], corner[2]},
      .sines = block->host_sines};
  const Terrain *whole = &block->survey;
  if (recipe->fill == ELASTIC)
    arguments.terrain = (Terrain){{whole->along[0] + corner[0], whole->along[1] + corner[1]},
                                  whole->levels + corner[2]};
  for (int d = 0; d < 3; d++)
    fill_stretching(recipe, d, arguments.origin[d] + box.first[d], box.count[d],
                    stretching_in(patch, d) + box.first[d]);
  fill_fields(&arguments, ALL_FIELDS, box, true);
}

bool find_fold(const Block *block, const Recipe *recipe, int place[3]) {
  const Earth *e = &recipe->earth;
  const Terrain *t = &block->survey;
  if (recipe->fill != ELASTIC || e->depth - fabs(e->height) - M_PI * fabs(e->warp) > 0)
    return false;
  // zr is monotonic in k, so it is least on the first plane or the last.
  int halo = recipe->periodic ? 0 : REACH;
  for (int j = -halo; j < block->op.ny + halo; j++)
    for (int i = -halo; i < block->op.nx + halo; i++)
      for (int k = 0; k < e->nz; k += e->nz - 1) {
        if (place_in(e, t, i, j, k).zr > 0) continue;
        place[0] = block->origin[0] + i;
        place[1] = block->origin[1] + j;
        place[2] = k;
        return true;
      }
  return false;
}
