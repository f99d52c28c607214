// The memory floor: an application's traffic at a point, with next to none of its arithmetic.
#pragma once

#include "stencil/epilogue.h"
#include "stencil/point.h"

POINTWISE void stream_point(const Operands *op, ptrdiff_t at, int count) {
  real sum = load(op->mu + at) + load(op->lambda + at);
  if (op->geometry == CURVILINEAR) {
    Medium m = load_medium(op, at);
    sum = sum + (m.m1 + m.m2) + (m.m3 + m.m4) + load(op->jacobian + at);
  }
  change_point(op, at, op->component, vec_scale(sum, load_vec(op->u + at, op->component)), count);
}

// lu is read as well as written, unless it is assigned.
POINTWISE int bytes_a_point(const Operands *op) {
  return (int)sizeof(double) * (components_of(op->geometry) + (op->update == SW4CK_ASSIGN ? 0 : 3));
}
