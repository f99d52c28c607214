#include "bench/probes/data_passes.h"

POINTWISE void fill_probe_data_run(const ProbeData *a, int i, int count, int j, int k,
                                   Totals *totals) {
  (void)k;
  (void)totals;
  for (ptrdiff_t n = (ptrdiff_t)j * PROBE_ROW + i, end = n + count; n < end && n < a->count; n++)
    a->values[n] = probe_value(a->array, n, a->count);
}
DEFINE_PASS(fill_probe_data, ProbeData, false)
