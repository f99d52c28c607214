// What the library, as it is installed, asks of its caller's threads.
#include "arrays.h"
#include <fenv.h>
#include <limits.h>
#include <pthread.h>

enum { TRAPS = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW, STATED_STACK_BYTES = 64 << 10 };

static void spoil_ghost_jacobians(Case *c, double value) {
  const Operands *op = &c->op;
  double *all = (double *)c->problem.jacobian;
  for (ptrdiff_t n = 0; n < op->component; n++) {
    ptrdiff_t i = n % op->row - REACH, j = n % op->plane / op->row - REACH;
    if (i < 0 || i >= op->nx || j < 0 || j >= op->ny) all[n] = value;
  }
}

static void set_traps_in_every_thread(int traps) {
#pragma omp parallel
  {
    fedisableexcept(FE_ALL_EXCEPT);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
  }
}

static void values_that_are_not_used_do_not_trap(void **state) {
  (void)state;
  const double unused[] = {0, __builtin_nans(""), 1e-320};
  for (int nx = 1; nx <= 17; nx++) {
    Case c;
    make_case(&c, nx, (int[]){nx, 5, 13}, (int[]){2, 2, 2}, nx % 4, SW4CK_SUBTRACT);
    spoil_ghost_jacobians(&c, unused[nx % 3]);
    double *expected = expected_lu(&c);
    set_traps_in_every_thread(TRAPS);
    int enabled = fegetexcept();
    assert_int_equal(sw4ck_apply_host(&c.problem), SW4CK_OK);
    assert_int_equal(fegetexcept(), enabled);
    assert_int_equal(fetestexcept(TRAPS), 0);
    set_traps_in_every_thread(0);
    assert_lu_near(&c, expected, "host");
    free(expected);
    free_case(&c);
  }
}

static void *apply(void *argument) {
  const sw4ck_problem *problem = argument;
  sw4ck_window window = {SW4CK_TOP, problem->stored.first[2], problem->stored.last[2]};
  bool succeeded = sw4ck_apply_host(problem) == SW4CK_OK &&
                   sw4ck_apply_window_host(problem, &window) == SW4CK_OK;
  return succeeded ? NULL : argument;
}

static void the_stated_stack_is_enough(void **state) {
  (void)state;
  Case c;
  make_case(&c, 1, (int[]){300, 9, 30}, (int[]){2, 2, 2}, 1, SW4CK_ADD);
  pthread_attr_t small;
  pthread_t thread;
  void *failed;
  pthread_attr_init(&small);
  pthread_attr_setguardsize(&small, 1 << 20);
  size_t least = PTHREAD_STACK_MIN;
  assert_int_equal(
      pthread_attr_setstacksize(&small, least > STATED_STACK_BYTES ? least : STATED_STACK_BYTES),
      0);
  assert_int_equal(pthread_create(&thread, &small, apply, &c.problem), 0);
  pthread_join(thread, &failed);
  assert_null(failed);
  free_case(&c);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(values_that_are_not_used_do_not_trap),
                                     cmocka_unit_test(the_stated_stack_is_enough)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
