// Chooses the kernels: the CPU's default, or the fastest on this GPU of those the deck allows.
#include "bench/apply.h"
#include "report/json.h"
#include "resources/resources.h"
#include <string.h>

static bool choose_simd(Run *run) {
  int *choice = &run->deck.settings.kernel_simd;
  Word word;
  int first = *choice == UNSET ? default_cpu_kernels(run->block.op.nx) : 0;
  for (int n = first; (run->variant.cpu = sw4ck_cpu_kernels(n)); n++)
    for (int c = 0; choice_word(&keys[KEY_kernel_simd], c, word); c++)
      if (strcmp(word, run->variant.cpu->name) == 0 && (*choice == UNSET || *choice == c)) {
        *choice = c;
        return true;
      }
  return deck_fail(&run->deck, KEY_kernel_simd,
                   "names instructions that this processor lacks; its widest are %s",
                   sw4ck_cpu_kernels(0)->name);
}

#ifdef SW4CK_GPU
static void name_tile(const GpuKernel *kernel, TEXT_value tile) {
  snprintf(tile, sizeof(TEXT_value), "%dx%d", kernel->width, kernel->height);
}

static bool deck_allows(const Settings *s, const GpuKernel *kernel) {
  TEXT_value tile;
  name_tile(kernel, tile);
  return kernel->classic <= 0 && (!s->kernel_tile[0] || strcasecmp(s->kernel_tile, tile) == 0) &&
         (s->kernel_reads == UNSET || s->kernel_reads == (int)kernel->reads) &&
         (s->kernel_min_blocks == UNSET || s->kernel_min_blocks == kernel->min_blocks);
}

// The least of a few milliseconds of tries, on the slowest rank.
static double trial_ms(const Run *run, const Variant *variant) {
  double least = apply_locally(run, variant), spent = 0; // the first also loads the code
  for (int tries = 0; tries < 10 && spent < 2; tries++) {
    double ms = apply_locally(run, variant);
    least = fmin(least, ms);
    spent += ms;
  }
  return reduced(least, MAXIMUM);
}

static bool refuse_shape(const Run *run, const GpuKernel *blocked, const char *obstacle) {
  const int *line = run->deck.line;
  KeyNumber key = line[KEY_kernel_tile]    ? KEY_kernel_tile
                  : line[KEY_kernel_reads] ? KEY_kernel_reads
                                           : KEY_kernel_min_blocks;
  if (!blocked)
    return deck_fail(
        &run->deck, key,
        "and the other kernel keys match no kernel of this build; `sw4ck resources` lists them");
  return fail(MACHINE_FAILED, "%s does not fit: %s", blocked->name,
              obstacle ? obstacle : "another rank cannot run it");
}

static bool choose_shape(Run *run) {
  Settings *s = &run->deck.settings;
  const GpuKernel *all = run->variant.classic ? sw4ck_classic_kernels() : sw4ck_fused_kernels(),
                  *blocked = NULL, *fitting[MOST_KERNELS];
  const json_t *resources = json_object_get(run->report, "resources");
  const char *obstacle = NULL;
  int count = 0;
  // Those that spill or starve the device are there to be studied, and run only if no other may.
  for (int for_study = 0; for_study < 2 && count == 0; for_study++)
    for (const GpuKernel *kernel = all; kernel->name; kernel++) {
      if (!deck_allows(s, kernel) ||
          (reduced(is_for_study(resources, kernel, run->info.arch), MAXIMUM) > 0) != for_study)
        continue;
      const char *why = kernel->obstacle(&run->block.op);
      if (reduced(why != NULL, MAXIMUM) > 0) {

        blocked = kernel;
        obstacle = why;
      } else
        fitting[count++] = kernel;
    }
  if (count == 0) return refuse_shape(run, blocked, obstacle);

  const GpuKernel *best = fitting[0];
  double least = INFINITY;
  json_t *trials = json_array();
  for (int n = 0; n < count && count > 1; n++) {
    run->variant.gpu = fitting[n];
    double ms = trial_ms(run, &run->variant);
    json_array_append_new(trials,
                          json_pack("{ss so}", "kernel", fitting[n]->name, "ms", number(ms)));
    if (ms < least) {
      least = ms;
      best = fitting[n];
    }
  }
  put(run->report, "tuning", trials);
  if (count > 1) fill_block(&run->recipe, &run->block, (Span){LU, 3}, device);
  run->variant.gpu = best;
  name_tile(best, s->kernel_tile);
  s->kernel_reads = best->reads;
  s->kernel_min_blocks = best->min_blocks;
  return true;
}
#endif

bool choose_kernels(Run *run) {
  const Settings *s = &run->deck.settings;
  run->variant = (Variant){.classic = s->run_variant == CLASSIC, .only = s->kernel_only - 1};
  put(run->report, "variant", json_string(run->variant.classic ? "classic" : "fused"));
  put(run->report, "resources", built_resources());
  if (run->variant.only >= 0 && !kernel_runs(&run->variant, &run->block.op, run->variant.only))
    return deck_fail(&run->deck, KEY_kernel_only, "names a kernel that has no planes on this grid");
#ifdef SW4CK_GPU
  if (device->is_gpu) return choose_shape(run);
#endif
  return choose_simd(run);
}
