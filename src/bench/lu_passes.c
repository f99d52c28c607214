#include "bench/lu_passes.h"
#include "problem/random.h"
#include "stencil/real.h"

POINTWISE void scale_lu_run(const ScaleArguments *a, int i, int count, int j, int k,
                            Totals *totals) {
  (void)totals;
  const Operands *op = &a->op;
  EACH_POINT(op) {
    store_vec(op->lu + at, op->component,
              vec_scale(a->factor, load_vec(op->lu + at, op->component)));
  }
}
DEFINE_PASS(scale_lu, ScaleArguments, false)

POINTWISE void project_lu_run(const Operands *op, int i, int count, int j, int k, Totals *totals) {
  EACH_POINT(op) {
    uint64_t bits = (uint64_t)at * (uint64_t)at * 0x9E3779B97F4A7C15;
    Vec v = load_vec(op->lu + at, op->component);
    Vec signs =
        vec((int)(bits >> 62 & 2) - 1, (int)(bits >> 61 & 2) - 1, (int)(bits >> 60 & 2) - 1);
    totals->sum[0] += signs.x * v.x + signs.y * v.y + signs.z * v.z;
    totals->sum[1] += v.x * v.x + v.y * v.y + v.z * v.z;
  }
}
DEFINE_PASS(project_lu, Operands, true)

POINTWISE void zero_lu_run(const Operands *op, int i, int count, int j, int k, Totals *totals) {
  (void)totals;
  EACH_POINT(op) { store_vec(op->lu + at, op->component, vec_zero()); }
}
DEFINE_PASS(zero_lu, Operands, false)
