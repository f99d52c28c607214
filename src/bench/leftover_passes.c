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
