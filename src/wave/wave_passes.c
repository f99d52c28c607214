#include "wave/wave_passes.h"
#include "stencil/epilogue.h"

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

POINTWISE Vec position_of(const PatternArguments *a, int i, int j, int k) {
  const Earth *e = &a->earth;
  return vec((a->block.origin[0] + i) * e->h, (a->block.origin[1] + j) * e->h,
             place_in(e, &a->block.terrain, i, j, k).z);
}

// A GPU's cos() has a path for huge arguments that needs a stack.
POINTWISE double cos_of_half_turns(double x) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return cospi(x);
#else
  return cos(M_PI * x);
#endif
}

POINTWISE Vec exact_at(const PatternArguments *a, int i, int j, int k) {
  const double *w = a->wavenumbers;
  Vec p = position_of(a, i, j, k);
  double shear = cos_of_half_turns(w[0] * p.x + w[1] * p.y) * a->shear_amplitude;
  return vec_scale(cos_of_half_turns(w[2] * p.z),
                   vec(w[1] / w[0] * shear, -shear, a->pressure_amplitude));
}

// For a distance of one period or less.
POINTWISE double to_nearest_image(double distance, double period) {
  return fmin(fabs(distance), period - fabs(distance));
}

POINTWISE Vec pulse_at(const PatternArguments *a, int i, int j, int k) {
  Vec p = position_of(a, i, j, k);
  Vec away = vec(to_nearest_image(p.x - a->centre[0], a->earth.length[0]),
                 to_nearest_image(p.y - a->centre[1], a->earth.length[1]), p.z - a->centre[2]);
  double exponent = vec_dot(away, away) / (2 * a->width * a->width);
  return vec(0, 0, exponent < 100 ? exp(-exponent) : 0); // the far tail would go denormal, and slow
}

// Noise that has no preferred direction in the inner product.
POINTWISE Vec scattered_at(const PatternArguments *a, ptrdiff_t at, int i, int j, int k) {
  uint64_t position = scramble(scramble(k) + a->block.origin[1] + j) + a->block.origin[0] + i;
  return vec_scale(1 / sqrt(weight_at(&a->block.op, at, i, j, k)),
                   vec(signed_value(0, 0, position), signed_value(0, 1, position),
                       signed_value(0, 2, position)));
}

POINTWISE bool moves(const Operands *op, int i, int j, int k) {
  return i >= 0 && i < op->nx && j >= 0 && j < op->ny && k >= 0 && k < op->nz - 1;
}

POINTWISE void set_field_run(const PatternArguments *a, int i, int count, int j, int k,
                             Totals *totals) {
  (void)totals;
  const Operands *op = &a->block.op;
  EACH_POINT(op) {
    Vec value = vec_zero();
    if (a->pattern != STILL && moves(op, i, j, k))
      value = a->pattern == PULSE ? pulse_at(a, i, j, k) : scattered_at(a, at, i, j, k);
    store_vec(a->field + at, op->component, value);
  }
}
DEFINE_PASS(set_field, PatternArguments, false)

POINTWISE void set_exact_run(const PatternArguments *a, int i, int count, int j, int k,
                             Totals *totals) {
  (void)totals;
  const Operands *op = &a->block.op;
  EACH_POINT(op) {
    store_vec(a->field + at, op->component, moves(op, i, j, k) ? exact_at(a, i, j, k) : vec_zero());
  }
}
DEFINE_PASS(set_exact, PatternArguments, false)

// Fr for other Lame parameters than the point's.
POINTWISE Vec flux_with(Point p, double mu, double lambda, Vec dp, Vec dq) {
  p.mu = mu;
  p.lambda = lambda;
  return vertical_flux(p, dp, dq);
}

// u(0) = 4 (inverse(Cr) Fr - 5/6 u(1) + 3/2 u(2) - 1/2 u(3) + 1/12 u(4))
POINTWISE Vec traction_free_ghost(const Operands *op, ptrdiff_t at, int i, int j) {
  Point p = make_point(load_medium(op, at), op->sx[i], op->sy[j], 1);
  Vec along_p[5], along_q[5], down[5];
  load_line(along_p, op->u + at, 1, op->component);
  load_line(along_q, op->u + at, op->row, op->component);
  load_line(down, op->u + at + 2 * op->plane, op->plane, op->component);
  Vec dp = first_difference(along_p), dq = first_difference(along_q);
  // Cr is a multiple of the identity plus a matrix of rank one, and so is its inverse. The part of
  // Fr that lambda gives lies along a; taking it apart avoids a division by a soft layer's mu.
  Vec shear = flux_with(p, 1, 0, dp, dq), pressure = flux_with(p, 0, p.lambda, dp, dq);
  double a2 = vec_dot(p.a, p.a), stiffest = p.lambda + 2 * p.mu;
  double share_along_a = (p.lambda + p.mu) / stiffest * vec_dot(p.a, shear) / a2;
  Vec sum = vec_scale(1 / a2, vec_mad(1 / stiffest, pressure, vec_mad(-share_along_a, p.a, shear)));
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

POINTWISE void hold_bottom_run(const Operands *op, int i, int count, int j, int k, Totals *totals) {
  (void)totals;
  EACH_POINT(op) { store_vec(op->lu + at + (op->nz - 1) * op->plane, op->component, vec_zero()); }
}
DEFINE_PASS(hold_bottom, Operands, false)

POINTWISE void finish_step_run(const Operands *op, int i, int count, int j, int k, Totals *totals) {
  (void)totals;
  EACH_POINT(op) {
    Vec w_u = load_vec(op->lu + at, op->component);
    store_vec(op->lu + at, op->component, stepped(&op->step, load_step_inputs(op, at), w_u));
  }
}
DEFINE_PASS(finish_step, Operands, false)

// E = (next - u, next - u)/dt^2 - (next, b), where b is the acceleration.
POINTWISE void measure_step_run(const StepArguments *a, int i, int count, int j, int k,
                                Totals *totals) {
  const Operands *op = &a->op;
  double dt2 = a->dt * a->dt;
  Totals row = no_totals();
  EACH_POINT(op) {
    StepInputs in = load_step_inputs(op, at);
    Vec b = load_vec(a->acceleration + at, op->component), next = stepped(&op->step, in, b);
    Vec change = vec_mad(op->step.c, b, vec_scale(op->step.b, vec_sub(in.y, in.x)));
    double weight = weight_at(op, at, i, j, k), moved = vec_dot(change, change);
    row.sum[ENERGY] += weight * (moved - dt2 * vec_dot(next, b));
    row.sum[SQUARE_OF_FIELD] += weight * vec_dot(next, next);
    row.sum[SQUARE_OF_CHANGE] += weight * moved;
    store_vec(op->lu + at, op->component, next);
  }
  for (int n = 0; n < SUMS; n++) totals->sum[n] += row.sum[n];
}
DEFINE_PASS(measure_step, StepArguments, true)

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
