#include "library/sw4/kept_space.h"
#include "library/sw4/branch.h"
#include "library/sw4/failing.h"
#include <stdlib.h>

static thread_local struct {
  double *memory;
  size_t bytes;
} kept[KEPT_SPACES];

double *sw4ck_kept_space(KeptSpace space, size_t bytes) {
  if (bytes <= kept[space].bytes) return kept[space].memory;
  bool is_view = space >= FIRST_VIEW;
  (is_view ? free : sw4ck_free_beside_arrays)(kept[space].memory);
  kept[space].bytes = (bytes + ALIGNMENT_BYTES - 1) / ALIGNMENT_BYTES * ALIGNMENT_BYTES;
  kept[space].memory = (is_view ? malloc : sw4ck_allocate_beside_arrays)(kept[space].bytes);
  if (!kept[space].memory) sw4ck_stop_run("the adapter for SW4", SW4CK_OUT_OF_MEMORY);
  return kept[space].memory;
}

const double *sw4ck_ones(size_t count) {
  if (count * sizeof(double) <= kept[ONES].bytes) return kept[ONES].memory;
  double *ones = sw4ck_kept_space(ONES, count * sizeof(double));
  double *on_host = sw4ck_kept_space(FIRST_VIEW, kept[ONES].bytes);
  for (size_t n = 0; n < kept[ONES].bytes / sizeof(double); n++) on_host[n] = 1;
  sw4ck_require_device(sw4ck_copy(ones, on_host, kept[ONES].bytes));
  return ones;
}

const double *sw4ck_view(KeptSpace view, const double *values, size_t count) {
  if (!sw4ck_branch.is_on_gpu || count == 0) return values;
  double *on_host = sw4ck_kept_space(view, count * sizeof(double));
  sw4ck_require_device(sw4ck_copy(on_host, values, count * sizeof(double)));
  return on_host;
}
