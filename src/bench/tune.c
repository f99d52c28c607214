#include "bench/tune.h"
#include "bench/apply.h"
#include "kernels/cpu/widths.h"
#include <string.h>

static bool deck_allows(const Settings *s, const Kernel *kernel) {
  if (kernel->on_gpu != device->is_gpu || strcmp(kernel->variant, variant_of(s)) != 0) return false;
  if ((int)kernel->geometry != s->problem_operator) return false;
  Settings own = with_kernel(*s, kernel);
  return (!s->kernel_tile[0] || strcasecmp(s->kernel_tile, own.kernel_tile) == 0) &&
         (s->kernel_reads == UNSET || s->kernel_reads == own.kernel_reads) &&
         (s->kernel_min_blocks == UNSET || s->kernel_min_blocks == own.kernel_min_blocks) &&
         (s->kernel_tables == UNSET || s->kernel_tables == own.kernel_tables) &&
         (s->kernel_simd == UNSET || s->kernel_simd == own.kernel_simd);
}

static bool choose_for_cpu(Run *run) {
  const Settings *s = run->settings;
  const Kernel *kernel, *blocked = NULL;
  if (s->kernel_simd == UNSET && s->kernel_tables != DENSE)
    run->selection.kernel =
        sw4ck_default_kernel((Wanted){.variant = variant_of(s)}, &run->block.op);
  FOR_EACH_KERNEL(kernel) {
    if (run->selection.kernel || !deck_allows(s, kernel)) continue;
    if (sw4ck_obstacle(kernel, &run->block.op))
      blocked = kernel;
    else
      run->selection.kernel = kernel;
  }
  if (run->selection.kernel) return true;
  if (blocked && s->kernel_simd == UNSET)
    return fail(DOES_NOT_FIT, "%s does not fit: %s", blocked->stages[0].name,
                sw4ck_obstacle(blocked, &run->block.op));
  return deck_fail(run->deck, KEY_kernel_simd,
                   "names instructions that this processor or the variant %s lacks; the "
                   "processor's widest are %s",
                   variant_of(s), sw4ck_cpu_loops()->instructions);
}

// The least of a few milliseconds of tries, on the slowest rank.
static double trial_ms(const Run *run, Selection selection) {
  sw4ck_update update = run->block.op.update;
  double least = apply_locally(run, selection, update), spent = 0; // the first also loads the code
  for (int tries = 0; tries < 10 && spent < 2; tries++) {
    double ms = apply_locally(run, selection, update);
    least = fmin(least, ms);
    spent += ms;
  }
  return reduced(least, MAXIMUM);
}

static bool refuse_shape(const Run *run, const Kernel *blocked) {
  const int *line = run->deck->line;
  KeyNumber key = line[KEY_kernel_tile]    ? KEY_kernel_tile
                  : line[KEY_kernel_reads] ? KEY_kernel_reads
                                           : KEY_kernel_min_blocks;
  if (!blocked)
    return deck_fail(
        run->deck, key,
        "and the other kernel keys match no kernel of this build; `sw4ck resources` lists them");
  const char *obstacle = sw4ck_obstacle(blocked, &run->block.op);
  return fail(DOES_NOT_FIT, "%s does not fit: %s", blocked->stages[0].name,
              obstacle ? obstacle : "another rank cannot run it");
}

static Standing on_worst_rank(Standing own) {
  return (Standing)(FIT - (int)reduced(FIT - own, MAXIMUM));
}

// A shape that skips the tables' zeros is never slower than the same shape that does not.
static bool follows_sparse_twin(const Trials *trials, const Kernel *kernel) {
  const Kernel *last = trials->count ? trials->items[trials->count - 1].kernel : NULL;
  return last && last->skips_zeros && memcmp(&last->shape, &kernel->shape, sizeof last->shape) == 0;
}

// Times vary from run to run, so they may only choose among kernels that give the same bits.
static bool rounds_as_the_first(const Trials *trials, const Kernel *kernel) {
  return trials->count == 0 || trials->items[0].kernel->marches_down == kernel->marches_down;
}

// A wave is slower with a kernel that cannot fuse its step. The fast ones that can are all sparse.
static Standing standing_in(const Run *run, const Kernel *kernel) {
  Operands op = run->block.op;
  Standing standing = sw4ck_standing(kernel, &op);
  op.step.x = op.u;
  bool lacks_step = run->settings->run_mode == WAVE && run->settings->kernel_tables != DENSE &&
                    !sw4ck_stepping_twin(kernel, &op);
  return on_worst_rank(standing == FIT && lacks_step ? LAST_RESORT : standing);
}

static bool list_candidates(const Run *run, Trials *trials) {
  const Kernel *kernel, *blocked = NULL;
  Standing best = LAST_RESORT;
  FOR_EACH_KERNEL(kernel) {
    if (!deck_allows(run->settings, kernel)) continue;
    Standing standing = standing_in(run, kernel);
    if (standing == BLOCKED && !blocked) blocked = kernel;
    if (standing > best) {
      best = standing;
      trials->count = 0;
    }
    if (standing == best && rounds_as_the_first(trials, kernel) &&
        !follows_sparse_twin(trials, kernel))
      APPEND(trials) = (Trial){kernel, NAN};
  }
  return trials->count > 0 || refuse_shape(run, blocked);
}

static bool choose_for_gpu(Run *run, Trials *trials) {
  if (!list_candidates(run, trials)) return false;
  const Trial *best = trials->items;
  if (trials->count == 1 || run->machine->info.is_simulated) // whose times would mean nothing
    trials->count = 0;
  else
    fill_block(&run->block, &run->recipe, ALL_FIELDS);
  for (Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
    trial->ms = trial_ms(run, (Selection){trial->kernel, run->selection.stages});
    if (trial->ms < best->ms) best = trial;
  }
  run->selection.kernel = best->kernel;
  return true;
}

static bool check_problem(const Run *run) {
  const Settings *s = run->settings;
  if (s->kernel_tables == SPARSE && !run->block.op.has_sparse_tables)
    return deck_fail(
        run->deck, KEY_kernel_tables,
        "= sparse needs a closure, and a fill other than sw4ck, whose tables are dense");
  bool is_for_device = false;
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (strcmp(kernel->variant, variant_of(s)) != 0 || kernel->on_gpu != device->is_gpu) continue;
    if ((int)kernel->geometry == s->problem_operator) return true;
    is_for_device = true;
  }
  if (!is_for_device)
    return deck_fail(run->deck, KEY_run_variant, "= %s has no kernel for a %s, which this run uses",
                     variant_of(s), device->is_gpu ? "GPU" : "CPU");
  return deck_fail(run->deck, KEY_run_variant, "= %s has no kernel for this problem.operator",
                   variant_of(s));
}

bool choose_kernel(Run *run, Trials *trials) {
  int only = run->settings->kernel_only - 1;
  run->selection = (Selection){.stages = only < 0 ? ALL_STAGES : 1 << only};
  bool chosen =
      check_problem(run) && (device->is_gpu ? choose_for_gpu(run, trials) : choose_for_cpu(run));
  if (chosen && only >= 0 && !stage_runs(run->selection, &run->block.op, only))
    deck_fail(run->deck, KEY_kernel_only, "names a kernel that has no planes on this grid");
  return agree();
}
