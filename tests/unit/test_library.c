// The public interface, on arrays with no room to spare.
#include "arrays.h"
#include <limits.h>
#include <pthread.h>

static sw4ck_status apply(const Case *c, const sw4ck_window *window, bool on_device) {
  sw4ck_cartesian_problem flat = cartesian_problem(c);
  const sw4ck_problem *curved = &c->problem;
  if (c->op.geometry == CARTESIAN && window)
    return on_device ? sw4ck_apply_cartesian_window_device(&flat, window, NULL)
                     : sw4ck_apply_cartesian_window_host(&flat, window);
  if (c->op.geometry == CARTESIAN)
    return on_device ? sw4ck_apply_cartesian_device(&flat, NULL)
                     : sw4ck_apply_cartesian_host(&flat);
  if (window)
    return on_device ? sw4ck_apply_window_device(curved, window, NULL)
                     : sw4ck_apply_window_host(curved, window);
  return on_device ? sw4ck_apply_device(curved, NULL) : sw4ck_apply_host(curved);
}

static void make_any_case(Case *c, int seed) {
  make_ragged_case(c, seed, 2);
  set_form(c, (Geometry)(seed / 4 % 2), seed / 8 % 2);
}

static void host_and_device_agree_with_the_reference(void **state) {
  (void)state;
  for (int seed = 0; seed < 64; seed++) {
    Case c;
    make_any_case(&c, seed);
    double *before = copy_lu(&c), *expected = expected_lu(&c);
    for (int on_device = 0; on_device < 2; on_device++) {
      restore_lu(&c, before);
      assert_int_equal(apply(&c, NULL, on_device), SW4CK_OK);
      assert_lu_near(&c, expected, on_device ? "device" : "host");
    }
    free(before);
    free(expected);
    free_case(&c);
  }
}

static sw4ck_status take_step(const Case *c, const sw4ck_step *step, bool on_device) {
  sw4ck_cartesian_problem flat = cartesian_problem(c);
  if (c->op.geometry == CARTESIAN)
    return on_device ? sw4ck_step_cartesian_device(&flat, step, NULL)
                     : sw4ck_step_cartesian_host(&flat, step);
  return on_device ? sw4ck_step_device(&c->problem, step, NULL)
                   : sw4ck_step_host(&c->problem, step);
}

static void a_step_adds_its_terms_to_the_operator(void **state) {
  (void)state;
  for (int seed = 0; seed < 32; seed++) {
    Case c;
    make_any_case(&c, seed);
    double *before = copy_lu(&c), *other = random_array(seed + 99, 0, 3, c.op.component);
    const double *u = c.problem.u, *lu = c.problem.lu, *density = c.problem.mu;
    const sw4ck_step steps[] = {{2, -1, 0.3, u, other, density},
                                {1, NAN, 0.5, lu, NULL, density},
                                {-3, 0.7, 2, other, lu, NULL}};
    const sw4ck_step *step = &steps[seed % 3];
    double *expected = expected_step(&c, step);
    for (int on_device = 0; on_device < 2; on_device++) {
      restore_lu(&c, before);
      assert_int_equal(take_step(&c, step, on_device), SW4CK_OK);
      assert_lu_near(&c, expected, on_device ? "a step on the device" : "a step on the host");
    }
    assert_int_equal(take_step(&c, NULL, false), SW4CK_NULL_ARGUMENT);
    assert_int_equal(take_step(&c, &(sw4ck_step){.y = u}, true), SW4CK_NULL_ARGUMENT);
    free(before);
    free(other);
    free(expected);
    free_case(&c);
  }
}

// Some planes of an array of three components, in an allocation of their exact size.
static double *planes_from(const Case *c, const double *array, int first_k, int count) {
  ptrdiff_t size = count * c->op.plane,
            skipped = (first_k - c->problem.stored.first[2]) * c->op.plane;
  double *planes = malloc(3 * size * sizeof *planes);
  assert_non_null(planes);
  for (int n = 0; n < 3; n++)
    memcpy(planes + n * size, array + n * c->op.component + skipped, size * sizeof *planes);
  return planes;
}

static void check_window(const Case *c, sw4ck_side side, bool on_device, const double *whole) {
  int k = side == SW4CK_TOP ? c->problem.computed.first[2] : c->problem.computed.last[2];
  int first = side == SW4CK_TOP ? k - 1 : k - 7;
  sw4ck_window window = {side, first, first + 8};
  Case narrow = *c;
  narrow.problem.u = planes_from(c, c->problem.u, first, 9);
  narrow.problem.lu = planes_from(c, c->problem.lu, k, 1);
  double *expected = planes_from(c, whole, k, 1);
  bool is_closed = c->op.closed[side == SW4CK_TOP ? TOP : BOTTOM];
  assert_int_equal(apply(&narrow, &window, on_device) == SW4CK_OK, is_closed);
  for (ptrdiff_t n = 0; is_closed && n < 3 * c->op.plane; n++)
    assert_true(fabs(narrow.problem.lu[n] - expected[n]) < 1e-11);
  window.u_last_k--;
  assert_int_not_equal(apply(&narrow, &window, on_device), SW4CK_OK);
  free((void *)narrow.problem.u);
  free(narrow.problem.lu);
  free(expected);
}

static void a_window_is_one_plane_of_the_whole(void **state) {
  (void)state;
  for (int seed = 1; seed < 32; seed++) {
    Case c;
    make_any_case(&c, seed);
    if (seed > 16) set_tables(&c, seed % 2, real_tables(seed % 3));
    double *whole = expected_lu(&c);
    for (int n = 0; n < 4 && c.op.nz >= CLOSURE_REACH; n++)
      check_window(&c, (sw4ck_side)(n % 2), n / 2, whole);
    free(whole);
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
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): as a careless caller may
  ASSERT_REFUSED(p.update = (sw4ck_update)3, SW4CK_BAD_UPDATE);
  sw4ck_cartesian_problem flat = cartesian_problem(&c);
  flat.spacing = 0;
  assert_int_equal(sw4ck_apply_cartesian_host(&flat), SW4CK_BAD_SPACING);
  assert_int_equal(sw4ck_apply_window_host(&c.problem, NULL), SW4CK_NULL_ARGUMENT);
  assert_memory_equal(c.problem.lu, before, lu_bytes(&c));
  free(before);
  free_case(&c);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(host_and_device_agree_with_the_reference),
                                     cmocka_unit_test(a_step_adds_its_terms_to_the_operator),
                                     cmocka_unit_test(a_window_is_one_plane_of_the_whole),
                                     cmocka_unit_test(threads_may_use_different_tables_at_once),
                                     cmocka_unit_test(bad_problems_are_refused_untouched)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
