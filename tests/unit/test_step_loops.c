// Damping and the pointwise updates: every vector width against the scalar one, on arrays of their
// exact size. The adapter's test holds the widest to SW4's own values.
#include "arrays.h"
#include "kernels/cpu/widths.h"

extern const CpuLoops sw4ck_cpu_loops_1, sw4ck_cpu_loops_2, sw4ck_cpu_loops_4, sw4ck_cpu_loops_8;
static const CpuLoops *const widths[] = {&sw4ck_cpu_loops_2,
#ifdef __x86_64__
                                         &sw4ck_cpu_loops_4, &sw4ck_cpu_loops_8
#endif
};

enum { SEEDS = 24 };

// Gives its result, for the caller to free, and the number of values in it.
typedef double *Trial(const CpuLoops *loops, int seed, ptrdiff_t *values);

static double *damped(const CpuLoops *loops, int seed, ptrdiff_t *values) {
  const int stored[] = {2 * REACH + MOST_LANES + seed, 5 + seed % 5, 5 + seed % 3};
  Damping d = {.nx = stored[0] - 2 * REACH,
               .ny = stored[1] - 2 * REACH,
               .nz = stored[2] - 2 * REACH,
               .row = stored[0],
               .plane = (ptrdiff_t)stored[0] * stored[1],
               .component = (ptrdiff_t)stored[0] * stored[1] * stored[2],
               .coefficient = 0.1};
  ptrdiff_t first = REACH * (1 + d.row + d.plane);
  double *next = random_array(seed, 0, 3, d.component), *u = random_array(seed, 3, 3, d.component);
  double *previous = random_array(seed, 6, 3, d.component);
  double *density = random_array(seed, 9, 1, d.component), *profiles[3];
  for (int n = 0; n < 3; n++) {
    profiles[n] = random_array(seed, 10 + n, 1, stored[n]);
    d.profiles[n] = (DampingProfile){profiles[n] + REACH, profiles[n] + REACH, profiles[n] + REACH};
  }
  d.next = next + first;
  d.u = u + first;
  d.previous = previous + first;
  d.density = density + first;
  d.jacobian = seed % 2 ? d.density : NULL;
  loops->damp(&d);
  double *inputs[] = {u, previous, density, profiles[0], profiles[1], profiles[2]};
  for (int n = 0; n < COUNT_OF(inputs); n++) free(inputs[n]);
  *values = 3 * d.component;
  return next;
}

// The first seed has enough points to pass the caches, and some results are also a term.
static double *combined(const CpuLoops *loops, int seed, ptrdiff_t *values) {
  Combination c = {
      .points = seed == 0 ? 140001 : 2 * MOST_LANES - 1 + seed, .scale = 0.7, .push = 0.2};
  c.result = random_array(seed, 0, 3, c.points);
  double *field = random_array(seed, 3, 3, c.points), *density = random_array(seed, 6, 1, c.points);
  for (int n = 0; n <= seed % MOST_TERMS; n++)
    c.terms[n] = (Term){n - 1.5, n == seed % 3 - 1 ? c.result : field};
  if (seed % 5 < 2) {
    c.lu = c.force = field;
    c.density = density;
  }
  loops->combine(&c);
  free(field);
  free(density);
  *values = 3 * c.points;
  return c.result;
}

static void assert_widths_agree(Trial *trial) {
  for (int seed = 0; seed < SEEDS; seed++) {
    ptrdiff_t values;
    double *expected = trial(&sw4ck_cpu_loops_1, seed, &values);
    for (int w = 0; w < COUNT_OF(widths); w++) {
      if (sw4ck_width_obstacle(widths[w]->lanes)) continue;
      double *got = trial(widths[w], seed, &values);
      for (ptrdiff_t n = 0; n < values; n++)
        if (!(fabs(got[n] - expected[n]) < 1e-13))
          fail_msg("%s, seed %d, value %td", widths[w]->instructions, seed, n);
      free(got);
    }
    free(expected);
  }
}

static void all_widths_damp_alike(void **state) {
  (void)state;
  assert_widths_agree(damped);
}

static void all_widths_combine_alike(void **state) {
  (void)state;
  assert_widths_agree(combined);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(all_widths_damp_alike),
                                     cmocka_unit_test(all_widths_combine_alike)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
