// Every CPU vector width and every GPU shape, against the direct formula and SW4's own values.
#include "arrays.h"
#include "stencil/closure.h"
#include <omp.h>
#include <stdio.h>

enum { CASES = 40 };

typedef struct {
  const char *name;
  Variant variant;
} Kernels;

static int list_kernels(Kernels all[64]) {
  int count = 0;
  for (int n = 0; sw4ck_cpu_kernels(n); n++)
    for (int classic = 0; classic < 2; classic++)
      all[count++] =
          (Kernels){sw4ck_cpu_kernels(n)->name, {.classic = classic, .cpu = sw4ck_cpu_kernels(n)}};
  for (const GpuKernel *k = sw4ck_fused_kernels(); k->name; k++)
    all[count++] = (Kernels){k->name, {.gpu = k}};
  // Classic's other sets differ only in a launch bound, which the emulator ignores.
  all[count++] = (Kernels){"classic on the GPU", {.classic = true, .gpu = sw4ck_classic_kernels()}};
  return count;
}

// False if the kernel cannot take these arrays.
static bool apply(const Variant *v, const Case *c, Part part) {
  Application application = {.op = &c->op, .closures = c->closures, .part = part};
  if (v->gpu && v->gpu->obstacle(&c->op)) return false;
  for (int kernel = 0; kernel < (v->classic ? CLASSIC_KERNELS : 1); kernel++) {
    if (v->gpu) assert_int_equal(v->gpu[kernel].launch(&application), 0);
    if (v->cpu && v->classic) v->cpu->classic(&application, kernel);
    if (v->cpu && !v->classic) assert_true(v->cpu->fused(&application));
  }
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

static void all_agree_with_the_direct_formula(void **state) {
  (void)state;
  Kernels all[64];
  int count = list_kernels(all), runs[64] = {0};
  for (int seed = 0; seed < CASES; seed++) {
    Case c;
    make_ragged_case(&c, seed, 3);
    leave_room(&c);
    double *before = copy_lu(&c), *expected = expected_lu(&c);
    for (int n = 0; n < count; n++) {
      restore_lu(&c, before);
      if (!apply(&all[n].variant, &c, (Part){ALL_TILES, {{0}}})) continue;
      assert_lu_near(&c, expected, all[n].name);
      runs[n]++;
    }
    free(before);
    free(expected);
    free_case(&c);
  }
  for (int n = 0; n < count; n++) assert_in_range(runs[n], CASES / 8, CASES);
}

static void gpu_kernels_stay_within_two_ghost_planes(void **state) {
  (void)state;
  for (int seed = 0; seed < 12; seed++) {
    Case c;
    make_ragged_case(&c, seed, 2);
    double *before = copy_lu(&c), *expected = expected_lu(&c);
    for (const GpuKernel *k = sw4ck_fused_kernels(); k->name; k++, restore_lu(&c, before))
      if (apply(&(Variant){.gpu = k}, &c, (Part){ALL_TILES, {{0}}}))
        assert_lu_near(&c, expected, k->name);
    free(before);
    free(expected);
    free_case(&c);
  }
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

// The two parts must give the direct formula's values, in the very bits of one launch.
static void assert_parts_make_the_whole(const Variant *v, Case *c, Part part, bool has_inner,
                                        const double *expected) {
  size_t bytes = lu_bytes(c);
  double *before = copy_lu(c), *u = memcpy(copy_lu(c), c->problem.u, bytes);
  assert_true(apply(v, c, (Part){ALL_TILES, {{0}}}));
  double *whole = copy_lu(c);
  restore_lu(c, before);
  set_halo(c, &part, NULL);
  part.tiles = INNER_TILES;
  assert_true(apply(v, c, part));
  assert_int_equal(memcmp(c->problem.lu, before, bytes) != 0, has_inner);
  set_halo(c, &part, u);
  part.tiles = OUTER_TILES;
  apply(v, c, part);
  assert_lu_near(c, expected, v->gpu ? v->gpu->name : v->cpu->name);
  assert_memory_equal(c->problem.lu, whole, bytes);
  restore_lu(c, before);
  free(before);
  free(whole);
  free(u);
}

static void inner_tiles_need_no_halo_and_outer_ones_do_the_rest(void **state) {
  (void)state;
  const Part all_pending = {.pending = {{true, true}, {true, true}}};
  Case c;
  make_case(&c, 1, (int[]){110, 35, 3}, (int[]){2, 2, 3}, 0, SW4CK_ADD);
  double *expected = expected_lu(&c);
  for (const GpuKernel *k = sw4ck_fused_kernels(); k->name; k++)
    if (!k->obstacle(&c.op))
      assert_parts_make_the_whole(&(Variant){.gpu = k}, &c, all_pending, true, expected);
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
    for (int width = 0; sw4ck_cpu_kernels(width); width++)
      assert_parts_make_the_whole(&(Variant){.cpu = sw4ck_cpu_kernels(width)}, &c, on_cpu[n].part,
                                  on_cpu[n].has_inner, expected);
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
    double *before = copy_lu(&c), *expected = expected_lu(&c);
    for (int width = 0; sw4ck_cpu_kernels(width); width++) {
      const Variant v = {.cpu = sw4ck_cpu_kernels(width)};
      omp_set_num_threads(1);
      apply(&v, &c, (Part){ALL_TILES, {{0}}});
      assert_lu_near(&c, expected, v.cpu->name);
      double *alone = copy_lu(&c);
      restore_lu(&c, before);
      omp_set_num_threads(5);
      apply(&v, &c, (Part){ALL_TILES, {{0}}});
      assert_memory_equal(c.problem.lu, alone, lu_bytes(&c));
      restore_lu(&c, before);
      free(alone);
    }
    free(before);
    free(expected);
    free_case(&c);
  }
  omp_set_num_threads(threads);
}

static void assert_reference_points(const Case *c, const char *who) {
  FILE *file = fopen(DATA_FOLDER "/reference-points.tsv", "r");
  assert_non_null(file);
  char line[256];
  int i, j, k, points = 0;
  double lu[3];
  while (fgets(line, sizeof line, file)) {
    if (sscanf(line, "%d %d %d %lf %lf %lf", &i, &j, &k, &lu[0], &lu[1], &lu[2]) != 6) continue;
    Vec got = load_vec(c->op.lu + offset_of(&c->op, i - 1, j - 1, k - 1), c->op.component),
        wanted = vec(lu[0], lu[1], lu[2]);
    Vec error = vec_sub(got, wanted);
    if (!(vec_dot(error, error) <= 1e-24 * vec_dot(wanted, wanted)))
      fail_msg("%s at %d %d %d", who, i, j, k);
    points++;
  }
  fclose(file);
  assert_int_equal(points, 3 * 2 * 13);
}

static void all_give_the_points_that_sw4_gives(void **state) {
  (void)state;
  Kernels all[64];
  for (int n = 0, count = list_kernels(all); n < count; n++) {
    Case c;
    make_case(&c, 1, (int[]){3, 2, 13}, (int[]){2, 2, 3}, 3, SW4CK_ASSIGN);
    leave_room(&c);
    for (int side = TOP; side <= BOTTOM; side++) sw4ck_sbp_closure(&c.closures[side], side == TOP);
    for (ptrdiff_t at = 0; at < 3 * c.op.component; at++)
      c.problem.lu[at] = NAN; // assign must not read it
    bool ran = apply(&all[n].variant, &c, (Part){ALL_TILES, {{0}}});
    const GpuKernel *gpu = all[n].variant.gpu;
    assert_true(ran || (gpu && gpu->reads == READS_TENSOR)); // rows of 7 are not aligned
    if (ran) assert_reference_points(&c, all[n].name);
    free_case(&c);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_give_the_points_that_sw4_gives),
      cmocka_unit_test(all_agree_with_the_direct_formula),
      cmocka_unit_test(gpu_kernels_stay_within_two_ghost_planes),
      cmocka_unit_test(cpu_tiles_meet_without_a_seam_on_any_number_of_threads),
      cmocka_unit_test(inner_tiles_need_no_halo_and_outer_ones_do_the_rest)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
