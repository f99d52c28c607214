#include "wave/wave_passes.h"
#include "problem/fill_passes.h"

#define EACH_POINT(op)                                                                             \
  for (ptrdiff_t at = offset_of(op, i, j, k), end = at + count; at < end; at++, i++)

// The inner product's weight; J holds the density.
POINTWISE double weight_at(const Operands *op, ptrdiff_t at, int i, int j, int k) {
  int inward = min_int(k, op->nz - 1 - k);
  double omega = inward > 3    ? 1
                 : inward == 0 ? 17.0 / 48
                 : inward == 1 ? 59.0 / 48
                 : inward == 2 ? 43.0 / 48
                               : 49.0 / 48;
  return omega / (op->sx[i] * op->sy[j]) * op->jacobian[at];
}

POINTWISE Vec exact_solution(const Earth *e, double x, double y, double z, double t) {
  double kx = 2 * M_PI / e->length[0], ky = 2 * M_PI / e->length[1], kz = 1.5 * M_PI / e->depth;
  double cs = sqrt(e->mu[0] / e->density[0]),
         cp = sqrt((e->lambda[0] + 2 * e->mu[0]) / e->density[0]);
  double shear = cos(kx * x + ky * y) * cos(cs * sqrt(kx * kx + ky * ky + kz * kz) * t);
  return vec_scale(cos(kz * z), vec(ky / kx * shear, -shear, cos(cp * kz * t)));
}

POINTWISE Vec shape_at(const ShapeArguments *a, int i, int j, int k) {
  const Earth *e = &a->earth;
  i += a->block.origin[0];
  j += a->block.origin[1];
  if (a->shape == NOISE) {
    uint64_t position = scramble(scramble(k) + j) + i;
    return vec(random_value(0, 0, position) - 1, random_value(0, 1, position) - 1,
               random_value(0, 2, position) - 1);
  }
  double x = i * e->h, y = j * e->h, z = place_of_point(e, i, j, k).z;
  if (a->shape == EXACT) return exact_solution(e, x, y, z, a->time);
  Vec away = vec(remainder(x - a->centre[0], e->length[0]),
                 remainder(y - a->centre[1], e->length[1]), z - a->centre[2]);
  double exponent = vec_dot(away, away) / (2 * a->width * a->width);
  return vec(0, 0, exponent < 100 ? exp(-exponent) : 0); // the far tail would go denormal, and slow
}

POINTWISE void set_field_run(const ShapeArguments *a, int i, int count, int j, int k,
                             Totals *totals) {
  (void)totals;
  const Operands *op = &a->block.op;
  bool moves = a->shape != STILL && j >= 0 && j < op->ny && k >= 0 && k < op->nz - 1;
  EACH_POINT(op)
  store_vec(a->field + at, op->component,
            moves && i >= 0 && i < op->nx ? shape_at(a, i, j, k) : vec_zero());
}
DEFINE_PASS(set_field, ShapeArguments, false)

POINTWISE void compare_field_run(const ShapeArguments *a, int i, int count, int j, int k,
                                 Totals *totals) {
  const Operands *op = &a->block.op;
  EACH_POINT(op) {
    Vec error = vec_sub(load_vec(a->field + at, op->component), shape_at(a, i, j, k));
    totals->sum[0] += weight_at(op, at, i, j, k) * vec_dot(error, error);
  }
}
DEFINE_PASS(compare_field, ShapeArguments, true)

// u(0) = 4 (inverse(Cr) Fr - 5/6 u(1) + 3/2 u(2) - 1/2 u(3) + 1/12 u(4))
POINTWISE Vec traction_free_ghost(const Operands *op, ptrdiff_t at, int i, int j) {
  Point p = make_point(load_medium(op, at), op->sx[i], op->sy[j], 1);
  Vec along_p[5], along_q[5], down[5];
  load_line(along_p, op->u + at, 1, op->component);
  load_line(along_q, op->u + at, op->row, op->component);
  load_line(down, op->u + at + 2 * op->plane, op->plane, op->component);
  Vec flux = vertical_flux(p, first_difference(along_p), first_difference(along_q));
  // Cr is a multiple of the identity plus a matrix of rank one, and so is its inverse.
  double a2 = vec_dot(p.a, p.a),
         along_a = (p.lambda + p.mu) / (p.lambda + 2 * p.mu) * vec_dot(p.a, flux) / a2;
  Vec sum = vec_scale(1 / (p.mu * a2), vec_mad(-along_a, p.a, flux));
  sum = vec_mad(-5.0 / 6, down[0],
                vec_mad(1.5, down[1], vec_mad(-0.5, down[2], vec_mad(1.0 / 12, down[3], sum))));
  return vec_scale(4, sum);
}

POINTWISE void set_boundaries_run(const Operands *op, int i, int count, int j, int k,
                                  Totals *totals) {
  (void)totals;
  double *u = (double *)op->u;
  EACH_POINT(op) {
    store_vec(u + at + (op->nz - 1) * op->plane, op->component, vec_zero());
    if (i >= 0 && i < op->nx && j >= 0 && j < op->ny)
      store_vec(u + at - op->plane, op->component, traction_free_ghost(op, at, i, j));
  }
}
DEFINE_PASS(set_boundaries, Operands, false)

// b = W u + dt^2/12 W W u; next = 2 u - previous + dt^2 b; E = (next - u, next - u)/dt^2 - (next,
// b)
POINTWISE void step_field_run(const StepArguments *a, int i, int count, int j, int k,
                              Totals *totals) {
  ptrdiff_t component = a->op.component;
  double dt2 = a->dt * a->dt, twelfth = dt2 * (1.0 / 12), energy = 0;
  double push = a->from_rest ? dt2 / 2 : dt2, momentum = !a->from_rest;
  EACH_POINT(&a->op) {
    Vec u = load_vec(a->u + at, component), previous = load_vec(a->previous + at, component);
    Vec b = vec_mad(twelfth, load_vec(a->wwu + at, component), load_vec(a->wu + at, component));
    Vec change = vec_mad(push, b, vec_scale(momentum, vec_sub(u, previous)));
    Vec next = vec_add(u, change);
    energy += weight_at(&a->op, at, i, j, k) * (vec_dot(change, change) - dt2 * vec_dot(next, b));
    store_vec(a->previous + at, component, next);
  }
  totals->sum[0] += energy;
}
DEFINE_PASS(step_field, StepArguments, true)

POINTWISE void project_field_run(const CombineArguments *a, int i, int count, int j, int k,
                                 Totals *totals) {
  ptrdiff_t component = a->op.component;
  EACH_POINT(&a->op) {
    Vec weighted = vec_scale(weight_at(&a->op, at, i, j, k), load_vec(a->result + at, component));
    totals->sum[0] += vec_dot(weighted, load_vec(a->a + at, component));
    totals->sum[1] += vec_dot(weighted, load_vec(a->b + at, component));
  }
}
DEFINE_PASS(project_field, CombineArguments, true)

POINTWISE void combine_fields_run(const CombineArguments *a, int i, int count, int j, int k,
                                  Totals *totals) {
  ptrdiff_t component = a->op.component;
  EACH_POINT(&a->op) {
    Vec v = vec_scale(a->weights[0], load_vec(a->result + at, component));
    v = vec_mad(a->weights[1], load_vec(a->a + at, component),
                vec_mad(a->weights[2], load_vec(a->b + at, component), v));
    totals->sum[0] += weight_at(&a->op, at, i, j, k) * vec_dot(v, v);
    store_vec(a->result + at, component, v);
  }
}
DEFINE_PASS(combine_fields, CombineArguments, true)

POINTWISE void sample_field_run(const SampleArguments *a, int i, int count, int j, int k,
                                Totals *totals) {
  (void)j;
  (void)k;
  (void)totals;
  for (ptrdiff_t n = i; n < i + count; n++)
    store_vec(a->to + 3 * n, 1,
              a->at[n] < 0 ? vec_zero() : load_vec(a->op.u + a->at[n], a->op.component));
}
DEFINE_PASS(sample_field, SampleArguments, false)
