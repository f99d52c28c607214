// The public interface, on arrays with no room to spare.
#include "arrays.h"
#include <limits.h>
#include <pthread.h>

static void host_and_device_agree_with_the_reference(void **state) {
  (void)state;
  for (int seed = 0; seed < 60; seed++) {
    Case c;
    make_ragged_case(&c, seed, 2);
    double *before = copy_lu(&c), *expected = expected_lu(&c);
    assert_int_equal(sw4ck_apply_host(&c.problem), SW4CK_OK);
    assert_lu_near(&c, expected, "host");
    restore_lu(&c, before);
    assert_int_equal(sw4ck_apply_device(&c.problem, NULL), SW4CK_OK);
    assert_lu_near(&c, expected, "device");
    free(before);
    free(expected);
    free_case(&c);
  }
}

static void *apply_often(void *problem) {
  for (int n = 0; n < 20; n++)
    if (sw4ck_apply_host(problem) != SW4CK_OK) return problem;
  return NULL;
}

static void threads_may_use_different_tables_at_once(void **state) {
  (void)state;
  enum { THREADS = 4 };
  Case cases[THREADS];
  pthread_t threads[THREADS];
  double *expected[THREADS];
  for (int n = 0; n < THREADS; n++) {
    make_case(&cases[n], n, (int[]){21, 9, 14}, (int[]){2, 2, 2}, 3, SW4CK_ASSIGN);
    expected[n] = expected_lu(&cases[n]);
  }
  for (int n = 0; n < THREADS; n++)
    assert_int_equal(pthread_create(&threads[n], NULL, apply_often, &cases[n].problem), 0);
  for (int n = 0; n < THREADS; n++) {
    void *failed;
    pthread_join(threads[n], &failed);
    assert_null(failed);
    assert_lu_near(&cases[n], expected[n], "a thread");
    free(expected[n]);
    free_case(&cases[n]);
  }
}

#define ASSERT_REFUSED(change, status)                                                             \
  do {                                                                                             \
    sw4ck_problem p = c.problem;                                                                   \
    change;                                                                                        \
    assert_int_equal(sw4ck_apply_host(&p), status);                                                \
    assert_int_equal(sw4ck_apply_device(&p, NULL), status);                                        \
    assert_string_not_equal(sw4ck_status_text(status), "unknown status");                          \
  } while (0)

static void bad_problems_are_refused_untouched(void **state) {
  (void)state;
  Case c;
  make_case(&c, 1, (int[]){4, 4, 12}, (int[]){2, 2, 2}, 3, SW4CK_ADD);
  double *before = copy_lu(&c);
  sw4ck_closure incomplete = {0};
  assert_int_equal(sw4ck_apply_host(NULL), SW4CK_NULL_ARGUMENT);
  ASSERT_REFUSED(p.metric = NULL, SW4CK_NULL_ARGUMENT);
  ASSERT_REFUSED(p.bottom = &incomplete, SW4CK_NULL_ARGUMENT);
  ASSERT_REFUSED(p.computed.first[1]--, SW4CK_BAD_BOUNDS);
  ASSERT_REFUSED(p.computed.last[0] = p.computed.first[0] - 1, SW4CK_BAD_BOUNDS);
  ASSERT_REFUSED(p.computed.last[2] = INT_MAX, SW4CK_BAD_BOUNDS);
  ASSERT_REFUSED(p.stored.first[0] = INT_MIN, SW4CK_BAD_BOUNDS);
  ASSERT_REFUSED(p.computed.last[2]--, SW4CK_TOO_FEW_PLANES);
  ASSERT_REFUSED(p.update = (sw4ck_update)3, SW4CK_BAD_UPDATE);
  assert_memory_equal(c.problem.lu, before, lu_bytes(&c));
  free(before);
  free_case(&c);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(host_and_device_agree_with_the_reference),
                                     cmocka_unit_test(threads_may_use_different_tables_at_once),
                                     cmocka_unit_test(bad_problems_are_refused_untouched)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
