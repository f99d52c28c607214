// The update of lu.
#pragma once

#include "stencil/operands.h"
#include "stencil/real.h"

POINTWISE double signed_for(sw4ck_update update, double scale) {
  return update == SW4CK_SUBTRACT ? -scale : scale;
}

// What is added to lu, or replaces it, given the sum of terms J L u.
POINTWISE Vec increment(sw4ck_update update, Vec terms, real jacobian) {
  return vec_scale(signed_for(update, 1) * (1.0 / jacobian), terms);
}

// The same on a Cartesian grid, where 1 / J = sz / h^2.
POINTWISE Vec cartesian_increment(sw4ck_update update, Vec terms, real sz, double over_cell_area) {
  return vec_scale(signed_for(update, over_cell_area) * sz, terms);
}

POINTWISE Vec updated(sw4ck_update update, Vec old, Vec change) {
  return update == SW4CK_ASSIGN ? change : vec_add(old, change);
}

// Which way of adding is fastest depends on the kernel and the chip. All give the same bits.
typedef enum {
  IN_TURN,     // three loads followed by three stores take four times as long on Zen
  LOADS_FIRST, // one wait for memory, not three
  IN_CACHE,    // NVIDIA's L2 adds, so that the thread does not wait for the old value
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

POINTWISE void add_in_cache(double *to, real change) {
#if __CUDA_ARCH__ >= 600
  asm volatile("red.global.add.f64 [%0], %1;" ::"l"(to), "d"(change));
#else
  update_component(SW4CK_ADD, to, change, LANES);
#endif
}

POINTWISE void update_lu(sw4ck_update update, Adding adding, double *x, double *y, double *z,
                         Vec change, int count) {
  if (adding == IN_TURN || count < LANES) {
    update_component(update, x, change.x, count);
    update_component(update, y, change.y, count);
    update_component(update, z, change.z, count);
  } else if (update == SW4CK_ASSIGN || adding == LOADS_FIRST) {
    if (update != SW4CK_ASSIGN) change = vec_add(vec(load(x), load(y), load(z)), change);
    store(x, change.x);
    store(y, change.y);
    store(z, change.z);
  } else {
    add_in_cache(x, change.x);
    add_in_cache(y, change.y);
    add_in_cache(z, change.z);
  }
}

POINTWISE void change_point(const Operands *op, ptrdiff_t at, Vec change, int count) {
  double *lu = op->lu + at;
  update_lu(op->update, LOADS_FIRST, lu, lu + op->component, lu + 2 * op->component, change, count);
}

// Given the sum of terms J L u.
POINTWISE void update_point(const Operands *op, ptrdiff_t at, Vec terms, int count) {
  change_point(op, at, increment(op->update, terms, load(op->jacobian + at)), count);
}
