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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_reference_gives_the_points_that_sw4_gives)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
