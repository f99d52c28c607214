// The judge of the kernels, held to values that SW4's own routine gave. No kernel is linked.
#include "arrays.h"

static void the_reference_gives_the_points_that_sw4_gives(void **state) {
  (void)state;
  Case c;
  make_stored_case(&c);
  double *lu = expected_lu(&c);
  restore_lu(&c, lu);
  assert_stored_points(&c, "the reference");
  free(lu);
  free_case(&c);
}

// Under the sanitizers, which the other tests spare it.
static void the_reference_stays_within_two_ghost_planes(void **state) {
  (void)state;
  for (int seed = 0; seed < 16; seed++) {
    Case c;
    make_ragged_case(&c, seed, 2);
    set_form(&c, (Geometry)(seed / 4 % 2), false);
    double *lu = expected_lu(&c);
    for (ptrdiff_t n = 0; n < 3 * c.op.component; n++) assert_true(isfinite(lu[n]));
    free(lu);
    free_case(&c);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_reference_gives_the_points_that_sw4_gives),
      cmocka_unit_test(the_reference_stays_within_two_ghost_planes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
