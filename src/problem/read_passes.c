#include "problem/read_passes.h"
#include <string.h>

POINTWISE void measure_lu_run(const Operands *op, int i, int count, int j, int k, Totals *totals) {
  EACH_POINT(op) {
    Vec v = load_vec(op->lu + at, op->component);
    totals->sum[0] += v.x * v.x;
    totals->sum[1] += v.y * v.y;
    totals->sum[2] += v.z * v.z;
    totals->max[0] = larger(totals->max[0], larger(v.x, larger(v.y, v.z)));
    totals->max[1] = larger(totals->max[1], larger(-v.x, larger(-v.y, -v.z)));
  }
}
DEFINE_PASS(measure_lu, Operands, true)

POINTWISE void hash_lu_run(const Block *b, int i, int count, int j, int k, Totals *totals) {
  uint64_t row = scramble(scramble(k) + b->origin[1] + j) + b->origin[0];
  EACH_POINT(&b->op) {
    uint64_t hash = row + i, bits;
    for (int c = 0; c < 3; c++) {
      memcpy(&bits, b->op.lu + at + c * b->op.component, sizeof bits);
      hash = scramble(hash ^ bits);
    }
    totals->sum[0] += (int)(hash >> 48); // 16 bits: sums of 2^37 of them are exact
  }
}
DEFINE_PASS(hash_lu, Block, true)

POINTWISE void gather_points_run(const GatherArguments *a, int i, int count, int j, int k,
                                 Totals *totals) {
  (void)j;
  (void)k;
  (void)totals;
  for (ptrdiff_t n = i; n < i + count; n++)
    store_vec(a->to + 3 * n, 1,
              a->at[n] < 0 ? vec_zero() : load_vec(a->field + a->at[n], a->component));
}
DEFINE_PASS(gather_points, GatherArguments, false)
