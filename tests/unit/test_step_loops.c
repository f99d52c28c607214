// Damping and the pointwise updates: every vector width against the scalar one, on arrays of their
// exact size. The adapter's test holds the widest to SW4's own values.
#include "arrays.h"
#include "kernels/cpu/widths.h"
#include "kernels/registry.h"
#include "stencil/damping.h"
#include "stencil/linear_update.h"

enum { SEEDS = 24 };

// Gives its result, for the caller to free, and the number of values in it.
typedef double *Trial(const Kernel *kernel, int seed, ptrdiff_t *values);

static double *damped(const Kernel *kernel, int seed, ptrdiff_t *values) {
  const int reach = 2 + seed / 2 % 2;
  const int stored[] = {2 * reach + MOST_LANES + 2 * seed, 7 + seed % 5, 7 + seed % 3};
  Damping d = {.nx = stored[0] - 2 * reach,
               .ny = stored[1] - 2 * reach,
               .nz = stored[2] - 2 * reach,
               .reach = reach,
               .row = stored[0],
               .plane = (ptrdiff_t)stored[0] * stored[1],
               .component = (ptrdiff_t)stored[0] * stored[1] * stored[2],
               .coefficient = 0.1};
  ptrdiff_t first = reach * (1 + d.row + d.plane);
  double *next = random_array(seed, 0, 3, d.component), *u = random_array(seed, 3, 3, d.component);
  double *previous = random_array(seed, 6, 3, d.component);
  double *density = random_array(seed, 9, 1, d.component), *profiles[3];
  for (int n = 0; n < 3; n++) {
    profiles[n] = random_array(seed, 10 + n, 1, stored[n]);
    for (int at = seed % 7; seed % 3 && at < stored[n] - seed % 4; at++) profiles[n][at] = 0;
    d.profiles[n] = (DampingProfile){profiles[n] + reach, density + reach, density + reach};
  }
  d.next = next + first;
  d.u = u + first;
  d.previous = previous + first;
  d.density = density + first;
  d.jacobian = seed % 2 ? d.density : NULL;
  assert_null(sw4ck_launch(kernel, &(Application){.damping = &d}));
  double *inputs[] = {u, previous, density, profiles[0], profiles[1], profiles[2]};
  for (int n = 0; n < COUNT_OF(inputs); n++) free(inputs[n]);
  *values = 3 * d.component;
  return next;
}

// The first seed has enough points to pass the caches, and some results are also a term.
static double *updated_fields(const Kernel *kernel, int seed, ptrdiff_t *values) {
  LinearUpdate c = {
      .points = seed == 0 ? 140001 : 2 * MOST_LANES - 1 + seed, .scale = 0.7, .force_scale = 0.2};
  c.result = random_array(seed, 0, 3, c.points);
  double *field = random_array(seed, 3, 3, c.points), *density = random_array(seed, 6, 1, c.points);
  for (int n = 0; n <= seed % MOST_TERMS; n++)
    c.terms[n] = (Term){n - 1.5, n == seed % 3 - 1 ? c.result : field};
  if (seed % 5 < 2) {
    c.lu = c.force = field;
    c.density = density;
  }
  assert_null(sw4ck_launch(kernel, &(Application){.update = &c}));
  free(field);
  free(density);
  *values = 3 * c.points;
  return c.result;
}

static void assert_widths_agree(Operation operation, Trial *trial) {
  const Operands rows = {.nx = 2 * MOST_LANES};
  const Kernel *scalar = sw4ck_default_kernel((Wanted){operation, false, NULL, "scalar"}, &rows),
               *kernel;
  assert_ptr_not_equal(scalar, sw4ck_default_kernel((Wanted){.operation = operation}, &rows));
  for (int seed = 0; seed < SEEDS; seed++) {
    ptrdiff_t values;
    double *expected = trial(scalar, seed, &values);
    FOR_EACH_KERNEL(kernel) {
      if (kernel->operation != operation || sw4ck_obstacle(kernel, &rows) || kernel->on_gpu)
        continue;
      double *got = trial(kernel, seed, &values);
      for (ptrdiff_t n = 0; n < values; n++)
        if (!(fabs(got[n] - expected[n]) < 1e-13))
          fail_msg("%s, seed %d, value %td", kernel->instructions, seed, n);
      free(got);
    }
    free(expected);
  }
}

static void all_widths_damp_alike(void **state) {
  (void)state;
  assert_widths_agree(DAMP, damped);
}

static void all_widths_combine_alike(void **state) {
  (void)state;
  assert_widths_agree(UPDATE, updated_fields);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(all_widths_damp_alike),
                                     cmocka_unit_test(all_widths_combine_alike)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
