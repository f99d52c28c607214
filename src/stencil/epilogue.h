// What becomes of a finished sum, on every back end: it is scaled to L u, and then added to lu,
// subtracted from it or assigned to it, or made part of a time step.
#pragma once

#include "stencil/operands.h"
#include "stencil/real.h"

// What does not depend on the point.
typedef struct {
  real sign, factor;
} Epilogue;

// For sums that `scale` turns into J L u. On a Cartesian grid, 1 / J is sz / h^2.
POINTWISE Epilogue epilogue_of(const Operands *op, Geometry geometry, double scale) {
  double sign = op->update == SW4CK_SUBTRACT ? -1.0 : 1.0, over_area = op->over_cell_area * scale;
  double signed_over_area = op->update == SW4CK_SUBTRACT ? -over_area : over_area;
  Epilogue epilogue = {splat(sign), splat(geometry == CARTESIAN ? signed_over_area : scale)};
  return epilogue;
}

// What is added to lu, or replaces it, given the point's J, or on a Cartesian grid its sz.
POINTWISE Vec change_of_lu(Epilogue e, Geometry geometry, real j_or_sz, Vec sum) {
  return vec_scale(geometry == CARTESIAN ? e.factor * j_or_sz : e.sign * (e.factor / j_or_sz), sum);
}

POINTWISE Vec updated(sw4ck_update update, Vec old, Vec change) {
  return update == SW4CK_ASSIGN ? change : vec_add(old, change);
}

// What a step reads at a point.
typedef struct {
  Vec x, y;
  real density;
} StepInputs;

POINTWISE StepInputs load_step_inputs(const Operands *op, ptrdiff_t at) {
  const Step *s = &op->step;
  StepInputs in = {load_vec(s->x + at, op->component), vec_zero(), splat(1.0)};
  if (s->y) in.y = load_vec(s->y + at, op->component);
  if (s->density) in.density = load(s->density + at);
  return in;
}

// What replaces lu. Nothing is fused, so that a pass without FMA gives the same bits as a kernel.
POINTWISE Vec stepped(const Step *s, StepInputs in, Vec l_u) {
  real factor = s->density ? s->c / in.density : splat(s->c);
  Vec terms = vec_add(vec_scale(splat(s->a), in.x), vec_scale(splat(s->b), in.y));
  return vec_add(terms, vec_scale(factor, l_u));
}

// Which way of adding is fastest depends on the kernel and the chip. All give the same bits.
typedef enum {
  IN_TURN,     // three loads followed by three stores take four times as long on Zen
  LOADS_FIRST, // one wait for memory, not three
} Adding;

// Updates the first `count` lanes of one component.
POINTWISE void update_component(sw4ck_update update, double *lu, real change, int count) {
  if (count >= LANES) {
    store(lu, update == SW4CK_ASSIGN ? change : load(lu) + change);
    return;
  }
#if LANES == 8
  __mmask8 mask = (1 << count) - 1;
  if (update != SW4CK_ASSIGN) change += _mm512_maskz_loadu_pd(mask, lu);
  _mm512_mask_storeu_pd(lu, mask, change);
#else
  double lanes[LANES];
  store(lanes, change);
  UNROLL
  for (int n = 0; n < LANES - 1; n++)
    if (n < count) lu[n] = update == SW4CK_ASSIGN ? lanes[n] : lu[n] + lanes[n];
#endif
}

POINTWISE void update_lu(sw4ck_update update, Adding adding, double *x, double *y, double *z,
                         Vec change, int count) {
  if (adding == IN_TURN || count < LANES) {
    update_component(update, x, change.x, count);
    update_component(update, y, change.y, count);
    update_component(update, z, change.z, count);
  } else {
    if (update != SW4CK_ASSIGN) change = vec_add(vec(load(x), load(y), load(z)), change);
    store(x, change.x);
    store(y, change.y);
    store(z, change.z);
  }
}

// For an lu whose components lie `component` apart, which in a window is one plane.
POINTWISE void change_point(const Operands *op, ptrdiff_t at, ptrdiff_t component, Vec change,
                            int count) {
  double *lu = op->lu + at;
  update_lu(op->update, LOADS_FIRST, lu, lu + component, lu + 2 * component, change, count);
}

// Given the sum of terms J L u.
POINTWISE void update_point(const Operands *op, ptrdiff_t at, Vec terms, int count) {
  Vec change =
      change_of_lu(epilogue_of(op, CURVILINEAR, 1), CURVILINEAR, load(op->jacobian + at), terms);
  change_point(op, at, op->component, change, count);
}
