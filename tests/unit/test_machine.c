// The division of the grid, the sample of it that is judged, and the memory that control groups
// leave.
#include "bench/sample.h" // before cmocka, which makes fail a macro

#include "arrays.h"
#include "device/host_memory.h"
#include "device/targets.h"
#include "domain/split.h"

static void parts_tile_the_grid_and_know_their_neighbours(void **state) {
  (void)state;
  uint64_t seed = 0;
  int splits = 0;
  for (int trial = 0; trial < 500; trial++) {
    Split split = {{pick(&seed, 2, 40), pick(&seed, 2, 40)}, {0, 0}, pick(&seed, 0, 1)};
    int size = pick(&seed, 1, 30), points = 0;
    if (!choose_parts(&split, size)) continue;
    splits++;
    for (int rank = 0; rank < size; rank++) {
      points += span_of(&split, rank, 0).count * span_of(&split, rank, 1).count;
      for (int d = 0; d < 2; d++) {
        Span own = span_of(&split, rank, d);
        int next = neighbour_of(&split, rank, d == 0, d == 1), end = own.first + own.count;
        assert_true(own.count >= REACH);
        assert_int_equal(next < 0, !split.periodic && end == split.points[d]);
        if (next >= 0) assert_int_equal(span_of(&split, next, d).first, end % split.points[d]);
      }
    }
    assert_int_equal(points, split.points[0] * split.points[1]);
  }
  assert_true(splits > 300);
}

static void the_split_has_the_least_halo(void **state) {
  (void)state;
  Split square = {.points = {100, 100}}, wide = {.points = {1000, 10}};
  assert_true(choose_parts(&square, 16) && choose_parts(&wide, 16));
  assert_int_equal(square.parts[0], 4);
  assert_int_equal(wide.parts[0], 16);
}

static void the_tightest_control_group_sets_the_memory(void **state) {
  (void)state;
  assert_int_equal(free_bytes_under(DATA_FOLDER "/cgroup-v2"), 5000 - 1500 + 200);
  assert_int_equal(free_bytes_under(DATA_FOLDER "/cgroup-v1"), 7000 - 1000);
}

static void mark_box(bool *touched[3], const int size[3], Box box) {
  assert_in_range(box.count[0], 1, BOX_WIDTH);
  assert_in_range(box.count[1], 1, BOX_HEIGHT);
  assert_in_range(box.count[2], 1, BOX_DEPTH);
  for (int d = 0; d < 3; d++) {
    assert_in_range(box.first[d], 0, size[d] - box.count[d]);
    memset(touched[d] + box.first[d], true, box.count[d]);
  }
}

static void the_sample_touches_every_i_j_and_k(void **state) {
  (void)state;
  uint64_t seed = 0;
  for (int trial = 0; trial < 200; trial++) {
    int size[] = {745, 745, 18};
    bool *touched[3];
    for (int d = 0; d < 3; d++) {
      if (trial > 0) size[d] = pick(&seed, 1, 1 << pick(&seed, 0, 16));
      touched[d] = calloc(size[d], 1);
    }
    Sample sample =
        plan_sample(&(Operands){.nx = size[0], .ny = size[1], .nz = size[2]}, false, trial);
    for (long n = 0; n < sample.count; n++) mark_box(touched, size, sample_box(&sample, n));
    for (int d = 0; d < 3; d++) {
      assert_null(memchr(touched[d], false, size[d]));
      free(touched[d]);
    }
  }
}

static void code_runs_on_its_own_chip_or_family_with_the_same_features(void **state) {
  (void)state;
  const char *mi300 = "gfx942:sramecc+:xnack-", *mi250 = "gfx90a:sramecc+:xnack-";
  assert_true(any_code_runs_on("gfx906 gfx942", mi300));
  assert_true(any_code_runs_on("gfx9-4-generic", mi300));
  assert_true(any_code_runs_on("gfx90a:xnack+ gfx90a:xnack-", mi250));
  assert_true(any_code_runs_on("gfx9-generic:xnack-", "gfx906:sramecc+:xnack-"));
  assert_true(code_runs_on("sm_80", "sm_86"));
  assert_false(any_code_runs_on("gfx90a:xnack+", mi250));
  assert_false(any_code_runs_on("gfx90a:sramecc-:xnack-", mi250));
  assert_false(any_code_runs_on("gfx9-generic gfx9-4-generic gfx908", mi250));
  assert_false(any_code_runs_on("gfx1100", "gfx110"));
  assert_false(code_runs_on("sm_86", "sm_80") || code_runs_on("sm_80", "sm_90"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(parts_tile_the_grid_and_know_their_neighbours),
      cmocka_unit_test(the_sample_touches_every_i_j_and_k),
      cmocka_unit_test(code_runs_on_its_own_chip_or_family_with_the_same_features),
      cmocka_unit_test(the_split_has_the_least_halo),
      cmocka_unit_test(the_tightest_control_group_sets_the_memory)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
