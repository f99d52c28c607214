#include "arrays.h"
#include "stencil/closure.h"

static double *random_array(uint64_t seed, int stream, int components, ptrdiff_t size) {
  double *array = malloc(sizeof *array * components * size);
  assert_non_null(array);
  for (int c = 0; c < components; c++)
    for (ptrdiff_t n = 0; n < size; n++) array[c * size + n] = random_value(seed, stream + c, n);
  return array;
}

void make_case(Case *c, uint64_t seed, const int size[3], const int ghosts[3], int closed_sides,
               sw4ck_update update) {
  sw4ck_problem *p = &c->problem;
  *c = (Case){.problem.update = update};
  int stored[3];
  for (int d = 0; d < 3; d++) {
    stored[d] = size[d] + 2 * ghosts[d];
    p->stored.first[d] = (int)(seed % 9) - 4 * d;
    p->stored.last[d] = p->stored.first[d] + stored[d] - 1;
    p->computed.first[d] = p->stored.first[d] + ghosts[d];
    p->computed.last[d] = p->stored.last[d] - ghosts[d];
  }
  ptrdiff_t plane = (ptrdiff_t)stored[0] * stored[1], all = plane * stored[2];
  p->u = random_array(seed, U, 3, all);
  p->mu = random_array(seed, MU, 1, all);
  p->lambda = random_array(seed, LAMBDA, 1, all);
  p->metric = random_array(seed, METRIC, 4, all);
  p->jacobian = random_array(seed, JACOBIAN, 1, all);
  p->lu = random_array(seed, LU, 3, all);
  p->stretch_x = random_array(seed, SX, 1, stored[0]);
  p->stretch_y = random_array(seed, SY, 1, stored[1]);
  for (int side = TOP; side <= BOTTOM; side++) {
    double *values = c->table_values[side];
    for (int n = 0; n < COUNT_OF(c->table_values[0]); n++)
      values[n] = random_value(seed + 1, side, n) - 1;
    c->tables[side] = (sw4ck_closure){values, values + 384, values + 432};
    sw4ck_import_closure(&c->closures[side], &c->tables[side]);
  }
  p->top = closed_sides & 1 ? &c->tables[TOP] : NULL;
  p->bottom = closed_sides & 2 ? &c->tables[BOTTOM] : NULL;
  ptrdiff_t at = ghosts[0] + (ptrdiff_t)ghosts[1] * stored[0] + ghosts[2] * plane;
  c->op = (Operands){size[0],
                     size[1],
                     size[2],
                     stored[0],
                     plane,
                     all,
                     p->u + at,
                     p->mu + at,
                     p->lambda + at,
                     p->metric + at,
                     p->jacobian + at,
                     p->stretch_x + ghosts[0],
                     p->stretch_y + ghosts[1],
                     p->lu + at,
                     update,
                     {p->top != NULL, p->bottom != NULL}};
}

void make_ragged_case(Case *c, uint64_t seed, int fewest_ghost_planes) {
  uint64_t state = seed * 100;
  int sides = (int)(seed % 4), fewest = fewest_planes(sides & 1, sides & 2);
  // The first are the smallest; later ones are in turn wide, deep and neither.
  int size[] = {1 + (int)seed / 4, 1, fewest}, ghosts[] = {2, 2, fewest_ghost_planes};
  if (seed >= 8) {
    size[0] = pick(&state, 1, seed % 9 == 0 ? 400 : seed % 3 == 0 ? 100 : 36);
    size[1] = pick(&state, 1, seed % 3 == 2 ? 37 : 10);
    size[2] += pick(&state, 0, seed % 3 == 1 ? 50 : 8);
    for (int d = 0; d < 3; d++) ghosts[d] += pick(&state, 0, 3) / 3 * pick(&state, 1, 2);
  }
  make_case(c, seed, size, ghosts, sides, (sw4ck_update)pick(&state, 0, 2));
}

void free_case(Case *c) {
  const sw4ck_problem *p = &c->problem;
  const double *arrays[] = {p->u,        p->mu, p->lambda,    p->metric,
                            p->jacobian, p->lu, p->stretch_x, p->stretch_y};
  for (int n = 0; n < COUNT_OF(arrays); n++) free((void *)arrays[n]);
}

size_t lu_bytes(const Case *c) { return 3 * sizeof(double) * c->op.component; }

double *copy_lu(const Case *c) {
  double *copy = malloc(lu_bytes(c));
  return copy ? memcpy(copy, c->problem.lu, lu_bytes(c)) : NULL;
}

void restore_lu(Case *c, const double *copy) { memcpy(c->problem.lu, copy, lu_bytes(c)); }

double *expected_lu(Case *c) {
  double *before = copy_lu(c);
  for (int kernel = 0; kernel < CLASSIC_KERNELS; kernel++)
    sw4ck_cpu_lanes_1.classic(&(Application){.op = &c->op, .closures = c->closures}, kernel);
  double *after = copy_lu(c);
  assert_memory_not_equal(before, after, lu_bytes(c));
  restore_lu(c, before);
  free(before);
  return after;
}

void assert_lu_near(const Case *c, const double *expected, const char *who) {
  for (ptrdiff_t n = 0; n < 3 * c->op.component; n++)
    if (!(fabs(c->problem.lu[n] - expected[n]) < 1e-11))
      fail_msg("%s on %d x %d x %d, closures %d %d: value %td is %g, not %g", who, c->op.nx,
               c->op.ny, c->op.nz, c->op.closed[TOP], c->op.closed[BOTTOM], n, c->problem.lu[n],
               expected[n]);
}
