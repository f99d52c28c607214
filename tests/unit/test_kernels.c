// Every kernel of the registry, against the reference operator and SW4's own values.
#include "arrays.h"
#include "kernels/cpu/widths.h"
#include "kernels/registry.h"
#include "stencil/window.h"
#include <omp.h>

enum { CASES = 40 };
static const Part whole_grid = {.tiles = ALL_TILES};

static const char *name_of(const Kernel *kernel) { return kernel->stages[0].name; }

// The other operations have tests of their own.
static bool is_other(const Kernel *kernel) { return kernel->operation != APPLY; }

static bool only_steps(const Kernel *kernel) { return strstr(name_of(kernel), "_step"); }

// Classic's sets on the GPU differ only in a launch bound, which the emulator ignores.
static bool is_a_repeat(const Kernel *kernel) {
  return is_other(kernel) || only_steps(kernel) ||
         (kernel->stage_count > 1 && kernel->is_for_study);
}

static ptrdiff_t form_of(const Kernel *kernel) {
  return 2 * kernel->geometry + kernel->skips_zeros;
}

// False if the kernel cannot take these arrays.
static bool apply(const Kernel *kernel, const Case *c, Part part) {
  if (sw4ck_obstacle(kernel, &c->op)) return false;
  assert_null(
      sw4ck_launch(kernel, &(Application){.op = &c->op, .closures = c->closures, .part = part}));
  return true;
}

// Vectors of the CPU's kernels need room past the arrays, which the program's blocks have.
static void leave_room(Case *c) {
  double *longer = calloc(c->op.row + MOST_LANES, sizeof *longer);
  assert_non_null(longer);
  memcpy(longer, c->problem.stretch_x, c->op.row * sizeof *longer);
  c->op.sx = longer + (c->op.sx - c->problem.stretch_x);
  free((void *)c->problem.stretch_x);
  c->problem.stretch_x = longer;
}

// Asks the processor, so that an obstacle cannot excuse a kernel that should have run.
static bool lacks_instructions(const Kernel *kernel) {
#ifdef __x86_64__
  if (kernel->on_gpu) return false;
  if (strcmp(kernel->instructions, "avx512") == 0) return !__builtin_cpu_supports("avx512f");
  return strcmp(kernel->instructions, "avx2") == 0 && !__builtin_cpu_supports("avx2");
#else
  (void)kernel;
  return false;
#endif
}

static void check_on_ragged_cases(const Kernel *kernel, int cases, int ghost_planes,
                                  double *expected[]) {
  int runs = 0;
  for (int seed = 0; seed < cases; seed++) {
    Case c;
    make_ragged_case(&c, seed, ghost_planes);
    set_form(&c, kernel->geometry, kernel->skips_zeros);
    if (!kernel->on_gpu) leave_room(&c);
    if (!expected[seed]) expected[seed] = expected_lu(&c);
    if (apply(kernel, &c, whole_grid)) {
      assert_lu_near(&c, expected[seed], name_of(kernel));
      runs++;
    }
    free_case(&c);
  }
  if (!lacks_instructions(kernel) && runs < max_int(cases / 8, 1))
    fail_msg("%s ran on only %d of %d cases", name_of(kernel), runs, cases);
}

static void all_agree_with_the_reference(void **state) {
  (void)state;
  double *expected[FORMS * CASES] = {0};
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (!is_a_repeat(kernel))
      check_on_ragged_cases(kernel, CASES, 3, expected + form_of(kernel) * CASES);
  }
  for (int seed = 0; seed < COUNT_OF(expected); seed++) free(expected[seed]);
}

static void gpu_kernels_stay_within_two_ghost_planes(void **state) {
  (void)state;
  enum { FEW = 12 };
  double *expected[FORMS * FEW] = {0};
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (kernel->on_gpu && !is_a_repeat(kernel))
      check_on_ragged_cases(kernel, FEW, 2, expected + form_of(kernel) * FEW);
  }
  for (int seed = 0; seed < COUNT_OF(expected); seed++) free(expected[seed]);
}

static void steps_agree_with_the_reference(void **state) {
  (void)state;
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    int runs = 0;
    for (int seed = 9; kernel->takes_steps && seed < 17; seed++) {
      Case c;
      make_ragged_case(&c, seed, 3);
      set_form(&c, kernel->geometry, kernel->skips_zeros);
      leave_room(&c);
      const sw4ck_problem *p = &c.problem;
      double *expected = expected_step(&c, &(sw4ck_step){2, -1, 0.3, p->u, p->lu, p->mu});
      c.op.update = SW4CK_ASSIGN;
      c.op.step = (Step){c.op.u, c.op.lu, c.op.mu, 2, -1, 0.3};
      if (apply(kernel, &c, whole_grid) && ++runs) assert_lu_near(&c, expected, name_of(kernel));
      free(expected);
      free_case(&c);
    }
    assert_true(runs > 0 || !kernel->takes_steps || lacks_instructions(kernel));
  }
}

// A column's bits must not depend on whether it is cut, or on which of the two loaders brings it.
// The emulator has six SMs, so the seventh tile is cut into pieces and the first six are not.
static void the_pipeline_gives_the_same_bits_however_it_cuts(void **state) {
  (void)state;
  const int depths[] = {12, 13, 15, 16, 17, 23, 41};
  for (int n = 0; n < COUNT_OF(depths); n++) {
    Case c;
    make_case(&c, n, (int[]){7 * 16, 2, depths[n]}, (int[]){2, 2, 2}, n < 6 ? 3 : 1, SW4CK_ASSIGN);
    set_form(&c, (Geometry)(n % 2), true);
    double *whole = NULL, *expected = expected_lu(&c);
    const Kernel *kernel;
    FOR_EACH_KERNEL(kernel) {
      if (!kernel->marches_down || !apply(kernel, &c, whole_grid)) continue;
      if (!whole) whole = copy_lu(&c);
      Case narrow = c;
      narrow.op.nx = 2 * 16;
      assert_true(apply(kernel, &narrow, whole_grid));
      assert_lu_near(&c, expected, name_of(kernel));
      assert_true(memcmp(c.problem.lu, whole, lu_bytes(&c)) == 0);
    }
    assert_non_null(whole);
    free(whole);
    free(expected);
    free_case(&c);
  }
}

// More jobs than a block works out at a time, twice over.
static void the_pipeline_runs_on_from_job_to_job(void **state) {
  (void)state;
  Case c;
  make_case(&c, 1, (int[]){2, 16 * 6 * 19, 1}, (int[]){2, 2, 2}, 0, SW4CK_ADD);
  double *expected = expected_lu(&c);
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (kernel->marches_down && apply(kernel, &c, whole_grid)) break;
  }
  assert_non_null(kernel);
  assert_lu_near(&c, expected, name_of(kernel));
  free(expected);
  free_case(&c);
}

// Sets u in the pending halos to `values`, or without them to NaN.
static void set_halo(Case *c, const Part *part, const double *values) {
  const Operands *op = &c->op;
  double *u = (double *)c->problem.u;
  for (ptrdiff_t n = 0; n < 3 * op->component; n++) {
    ptrdiff_t i = n % op->row - REACH, j = n % op->plane / op->row - REACH;
    if ((i < 0 && part->pending[0][0]) || (i >= op->nx && part->pending[0][1]) ||
        (j < 0 && part->pending[1][0]) || (j >= op->ny && part->pending[1][1]))
      u[n] = values ? values[n] : NAN;
  }
}

// The two parts must give the reference's values, in the very bits of one launch.
static void assert_parts_make_the_whole(const Kernel *kernel, Case *c, Part part, bool has_inner,
                                        const double *expected) {
  size_t bytes = lu_bytes(c);
  double *before = copy_lu(c), *u = memcpy(copy_lu(c), c->problem.u, bytes);
  assert_true(apply(kernel, c, whole_grid));
  double *whole = copy_lu(c);
  restore_lu(c, before);
  set_halo(c, &part, NULL);
  part.tiles = INNER_TILES;
  assert_true(apply(kernel, c, part));
  assert_int_equal(memcmp(c->problem.lu, before, bytes) != 0, has_inner);
  set_halo(c, &part, u);
  part.tiles = OUTER_TILES;
  apply(kernel, c, part);
  assert_lu_near(c, expected, name_of(kernel));
  assert_true(memcmp(c->problem.lu, whole, bytes) == 0);
  restore_lu(c, before);
  free(before);
  free(whole);
  free(u);
}

static bool takes_parts_of(const Kernel *kernel, const Case *c) {
  return kernel->takes_parts && !sw4ck_obstacle(kernel, &c->op);
}

static void inner_tiles_need_no_halo_and_outer_ones_do_the_rest(void **state) {
  (void)state;
  const Part all_pending = {.pending = {{true, true}, {true, true}}};
  Case c;
  make_case(&c, 1, (int[]){110, 35, 3}, (int[]){2, 2, 3}, 0, SW4CK_ADD);
  double *expected = expected_lu(&c);
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (kernel->on_gpu && takes_parts_of(kernel, &c))
      assert_parts_make_the_whole(kernel, &c, all_pending, true, expected);
  }
  free(expected);
  free_case(&c);

  const struct {
    int size[3];
    Part part;
    bool has_inner;
  } on_cpu[] = {{{530, 261, 1}, all_pending, true},
                {{530, 9, 2}, all_pending, false},
                {{301, 5, 2}, {.pending = {{true, false}}}, true},
                {{301, 5, 2}, {.pending = {{false, true}}}, true},
                {{301, 5, 2}, {.pending = {{true, true}}}, false},
                {{5, 259, 2}, {.pending = {{false, false}, {true, false}}}, true},
                {{5, 259, 2}, {.pending = {{false, false}, {false, true}}}, true}};
  for (int n = 0; n < COUNT_OF(on_cpu); n++) {
    make_case(&c, n, on_cpu[n].size, (int[]){2, 2, 3}, 0, SW4CK_ADD);
    expected = expected_lu(&c);
    FOR_EACH_KERNEL(kernel) {
      if (!kernel->on_gpu && takes_parts_of(kernel, &c))
        assert_parts_make_the_whole(kernel, &c, on_cpu[n].part, on_cpu[n].has_inner, expected);
    }
    free(expected);
    free_case(&c);
  }
}

// At and next to each size at which the CPU's kernel cuts the grid differently.
static void cpu_tiles_meet_without_a_seam_on_any_number_of_threads(void **state) {
  (void)state;
  const int sizes[][3] = {{255, 2, 12}, {256, 3, 13}, {257, 2, 15}, {513, 1, 16}, {7, 31, 20},
                          {8, 17, 21},  {9, 5, 36},   {15, 4, 37},  {2, 6, 52},   {17, 3, 53}};
  int threads = omp_get_max_threads();
  for (int n = 0; n < COUNT_OF(sizes); n++) {
    Case c;
    make_case(&c, n, sizes[n], (int[]){2, 2, 3}, 3 - n % 4 * (n > 3), (sw4ck_update)(n % 3));
    set_form(&c, (Geometry)(n % 2), n / 2 % 2);
    double *before = copy_lu(&c), *expected = expected_lu(&c);
    const Kernel *kernel;
    FOR_EACH_KERNEL(kernel) {
      if (kernel->on_gpu || !takes_parts_of(kernel, &c)) continue;
      omp_set_num_threads(1);
      apply(kernel, &c, whole_grid);
      assert_lu_near(&c, expected, name_of(kernel));
      double *alone = copy_lu(&c);
      restore_lu(&c, before);
      omp_set_num_threads(5);
      apply(kernel, &c, whole_grid);
      assert_true(memcmp(c.problem.lu, alone, lu_bytes(&c)) == 0);
      restore_lu(&c, before);
      free(alone);
    }
    free(before);
    free(expected);
    free_case(&c);
  }
  omp_set_num_threads(threads);
}

static void all_give_the_points_that_sw4_gives(void **state) {
  (void)state;
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (is_other(kernel) || only_steps(kernel) || kernel->geometry != CURVILINEAR) continue;
    Case c;
    make_stored_case(&c); // assign must not read its NaN
    leave_room(&c);
    if (apply(kernel, &c, whole_grid))
      assert_stored_points(&c, name_of(kernel));
    else // rows of 7 are not aligned
      assert_true(lacks_instructions(kernel) ||
                  (kernel->on_gpu && kernel->shape.reads == READS_TENSOR));
    free_case(&c);
  }
}

static void one_entry_outside_the_blocks_makes_tables_dense(void **state) {
  (void)state;
  Case c;
  make_stored_case(&c);
  int allowed = 0;
  for (int n = 0; n < 384 + 48; n++) {
    ClosureTables tables = real_tables(true);
    double *entry = n < 384 ? &tables.acof[n] : &tables.bope[n - 384];
    *entry = 1;
    set_tables(&c, BOTTOM, tables);
    allowed += c.op.has_sparse_tables;
  }
  assert_int_equal(allowed, 139 + 4 + 28); // SW4's blocks, a column without ghost points, and B
  free_case(&c);
}

static void windows_skip_the_zeros_of_sw4s_tables(void **state) {
  (void)state;
  Case c;
  make_stored_case(&c);
  for (int side = TOP; side <= BOTTOM; side++) {
    assert_true(has_short_first_row(&c.closures[side]));
    c.closures[side].second[0][0][SHORT_REACH] = 1;
    assert_false(has_short_first_row(&c.closures[side]));
  }
  free_case(&c);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_give_the_points_that_sw4_gives),
      cmocka_unit_test(one_entry_outside_the_blocks_makes_tables_dense),
      cmocka_unit_test(windows_skip_the_zeros_of_sw4s_tables),
      cmocka_unit_test(all_agree_with_the_reference),
      cmocka_unit_test(steps_agree_with_the_reference),
      cmocka_unit_test(the_pipeline_gives_the_same_bits_however_it_cuts),
      cmocka_unit_test(the_pipeline_runs_on_from_job_to_job),
      cmocka_unit_test(gpu_kernels_stay_within_two_ghost_planes),
      cmocka_unit_test(cpu_tiles_meet_without_a_seam_on_any_number_of_threads),
      cmocka_unit_test(inner_tiles_need_no_halo_and_outer_ones_do_the_rest)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
