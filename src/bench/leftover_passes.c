#include "bench/leftover_passes.h"

POINTWISE void find_leftovers_run(const LeftoverArguments *a, int i, int count, int j, int k,
                                  Totals *totals) {
  const Operands *op = &a->op;
  Box stored = stored_box(op);
  int y = wrapped_index(&a->recipe, a->origin[1] + j, 1);
  bool row_is_computed = j >= 0 && j < op->ny && k >= 0 && k < op->nz;
  double row_number = j + REACH + (double)stored.count[1] * (k + GHOST_PLANES);
  EACH_POINT(op) {
    long offset = global_offset(&a->recipe, wrapped_index(&a->recipe, a->origin[0] + i, 0), y, k);
    bool is_computed = row_is_computed && i >= 0 && i < op->nx;
    for (int c = 0; c < 3; c++) {
      double before = is_computed && op->update == SW4CK_ASSIGN
                          ? 0
                          : signed_value(a->recipe.seed, STREAM_LU + c, offset);
      if (fabs(op->lu[at + c * op->component] - before) <= (is_computed ? a->allowed : 0)) continue;
      totals->sum[0]++;
      totals->max[0] = c + 3 * (i + REACH + stored.count[0] * row_number);
    }
  }
}
DEFINE_PASS(find_leftovers, LeftoverArguments, true)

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
