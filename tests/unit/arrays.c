#include "arrays.h"
#include "bench/reference_view.h"
#include "stencil/closure.h"
#include "stencil/sparse.h"
#include <stdio.h>

#define SPACING 1.25

double *random_array(uint64_t seed, int stream, int components, ptrdiff_t size) {
  double *array = malloc(sizeof *array * components * size);
  assert_non_null(array);
  for (int c = 0; c < components; c++)
    for (ptrdiff_t n = 0; n < size; n++) array[c * size + n] = random_value(seed, stream + c, n);
  return array;
}

void set_tables(Case *c, int side, ClosureTables tables) {
  c->table_values[side] = tables;
  c->tables[side] = view_of(&c->table_values[side]);
  sw4ck_import_closure(&c->closures[side], &c->tables[side]);
  c->op.has_sparse_tables = sw4ck_are_sparse(c->closures, c->op.closed);
}

static ClosureTables with_zeros(ClosureTables tables) {
  for (int k = 0; k < CLOSURE_PLANES; k++)
    for (int q = 0; q < CLOSURE_REACH; q++) {
      tables.bope[k + 6 * q] *= holds(sparse_slope(k), q);
      for (int m = 0; m < CLOSURE_REACH; m++)
        tables.acof[k + 6 * q + 48 * m] *=
            holds(sparse_block(m).k, k) && holds(sparse_block(m).q, q);
    }
  return tables;
}

void set_form(Case *c, Geometry geometry, bool sparse) {
  c->op.geometry = geometry;
  for (int side = TOP; sparse && side <= BOTTOM; side++)
    set_tables(c, side, with_zeros(c->table_values[side]));
}

sw4ck_cartesian_problem cartesian_problem(const Case *c) {
  const sw4ck_problem *p = &c->problem;
  return (sw4ck_cartesian_problem){p->stored, p->computed,  p->u,         p->mu,        p->lambda,
                                   SPACING,   p->stretch_x, p->stretch_y, c->stretch_z, p->lu,
                                   p->update, p->top,       p->bottom};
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
  p->u = random_array(seed, STREAM_U, 3, all);
  p->mu = random_array(seed, STREAM_MU, 1, all);
  p->lambda = random_array(seed, STREAM_LAMBDA, 1, all);
  p->metric = random_array(seed, STREAM_METRIC, 4, all);
  p->jacobian = random_array(seed, STREAM_JACOBIAN, 1, all);
  p->lu = random_array(seed, STREAM_LU, 3, all);
  p->stretch_x = random_array(seed, STREAM_STRETCH, 1, stored[0]);
  p->stretch_y = random_array(seed, STREAM_STRETCH + 1, 1, stored[1]);
  c->stretch_z = random_array(seed, STREAM_STRETCH + 2, 1, stored[2]);
  for (int side = TOP; side <= BOTTOM; side++) {
    ClosureTables tables;
    for (size_t n = 0; n < sizeof tables / sizeof(double); n++)
      ((double *)&tables)[n] = random_value(seed + 1, side, n) - 1;
    set_tables(c, side, tables);
  }
  p->top = closed_sides & 1 ? &c->tables[TOP] : NULL;
  p->bottom = closed_sides & 2 ? &c->tables[BOTTOM] : NULL;
  ptrdiff_t at = ghosts[0] + (ptrdiff_t)ghosts[1] * stored[0] + ghosts[2] * plane;
  c->op = (Operands){.nx = size[0],
                     .ny = size[1],
                     .nz = size[2],
                     .row = stored[0],
                     .plane = plane,
                     .component = all,
                     .u = p->u + at,
                     .mu = p->mu + at,
                     .lambda = p->lambda + at,
                     .metric = p->metric + at,
                     .jacobian = p->jacobian + at,
                     .sx = p->stretch_x + ghosts[0],
                     .sy = p->stretch_y + ghosts[1],
                     .sz = c->stretch_z + ghosts[2],
                     .over_cell_area = 1 / (SPACING * SPACING),
                     .lu = p->lu + at,
                     .update = update,
                     .closed = {p->top != NULL, p->bottom != NULL}};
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
  const double *arrays[] = {p->u,  p->mu,        p->lambda,    p->metric,   p->jacobian,
                            p->lu, p->stretch_x, p->stretch_y, c->stretch_z};
  for (int n = 0; n < COUNT_OF(arrays); n++) free((void *)arrays[n]);
}

size_t lu_bytes(const Case *c) { return 3 * sizeof(double) * c->op.component; }

double *copy_lu(const Case *c) {
  double *copy = malloc(lu_bytes(c));
  return copy ? memcpy(copy, c->problem.lu, lu_bytes(c)) : NULL;
}

void restore_lu(Case *c, const double *copy) { memcpy(c->problem.lu, copy, lu_bytes(c)); }

double *expected_lu(const Case *c) {
  const Operands *op = &c->op;
  ReferenceProblem problem =
      view_for_reference(op, c->table_values, op->closed, SPACING, (Span){0, op->nz});
  double *after = copy_lu(c), *first = after + (op->lu - c->problem.lu);
  for (int k = 0; k < op->nz; k++)
    for (int j = 0; j < op->ny; j++)
      for (int i = 0; i < op->nx; i++) {
        double lu[3], *to = first + offset_of(op, i, j, k);
        reference_lu(&problem, i, j, k, lu);
        for (int n = 0; n < 3; n++, to += op->component)
          *to = op->update == SW4CK_ASSIGN ? lu[n]
                : op->update == SW4CK_ADD  ? *to + lu[n]
                                           : *to - lu[n];
      }
  assert_true(memcmp(c->problem.lu, after, lu_bytes(c)) != 0);
  return after;
}

double *expected_step(const Case *c, const sw4ck_step *s) {
  Case assigning = *c;
  assigning.op.update = SW4CK_ASSIGN;
  double *after = expected_lu(&assigning);
  for (ptrdiff_t n = 0; n < 3 * c->op.component; n++) {
    if (after[n] == c->problem.lu[n]) continue; // it is not computed
    double density = s->density ? s->density[n % c->op.component] : 1;
    after[n] = s->a * s->x[n] + (s->y ? s->b * s->y[n] : 0) + s->c * after[n] / density;
  }
  return after;
}

void assert_lu_near(const Case *c, const double *expected, const char *who) {
  for (ptrdiff_t n = 0; n < 3 * c->op.component; n++)
    if (!(fabs(c->problem.lu[n] - expected[n]) < 1e-11))
      fail_msg("%s on %d x %d x %d, closures %d %d: value %td is %g, not %g", who, c->op.nx,
               c->op.ny, c->op.nz, c->op.closed[TOP], c->op.closed[BOTTOM], n, c->problem.lu[n],
               expected[n]);
}

void make_stored_case(Case *c) {
  make_case(c, 1, (int[]){3, 2, 13}, (int[]){2, 2, 3}, 3, SW4CK_ASSIGN);
  for (int side = TOP; side <= BOTTOM; side++) set_tables(c, side, real_tables(side == TOP));
  for (ptrdiff_t at = 0; at < 3 * c->op.component; at++) c->problem.lu[at] = NAN;
}

void assert_stored_points(const Case *c, const char *who) {
  FILE *file = fopen(DATA_FOLDER "/reference-points.tsv", "r");
  if (!file) abort();
  char line[256];
  int i, j, k, points = 0;
  double lu[3];
  while (fgets(line, sizeof line, file)) {
    if (sscanf(line, "%d %d %d %lf %lf %lf", &i, &j, &k, &lu[0], &lu[1], &lu[2]) != 6) continue;
    const double *got = c->op.lu + offset_of(&c->op, i - 1, j - 1, k - 1);
    double error = 0, size = 0;
    for (int n = 0; n < 3; n++) {
      error = hypot(error, got[n * c->op.component] - lu[n]);
      size = hypot(size, lu[n]);
    }
    if (!(error <= 1e-12 * size)) fail_msg("%s at %d %d %d", who, i, j, k);
    points++;
  }
  fclose(file);
  assert_int_equal(points, 3 * 2 * 13);
}
