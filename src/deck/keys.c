#include "deck/keys.h"
#include "base/texts.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BRACED(...) {__VA_ARGS__}
#define AS_ENTRY(section, name, type, fallback, allowed, scope, effect, help)                      \
  {#section "." #name, type, scope,         effect, offsetof(Settings, section##_##name),          \
   fallback,           help, BRACED allowed},
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
const Key keys[KEY_COUNT] = {ALL_KEYS(AS_ENTRY)};

const Key *find_key(const char *name) {
  for (const Key *key = keys; key < keys + KEY_COUNT; key++)
    if (strcasecmp(key->name, name) == 0) return key;
  return NULL;
}

static int edit_distance(const char *typed, const char *known) {
  int row[64] = {0}, length = (int)strlen(known);
  for (int n = 0; n <= length; n++) row[n] = n;
  for (; *typed; typed++) {
    int diagonal = row[0]++;
    for (int n = 1; n <= length; n++) {
      int replace = diagonal + (tolower((unsigned char)*typed) != known[n - 1]);
      diagonal = row[n];
      row[n] = min_int(replace, 1 + min_int(row[n], row[n - 1]));
    }
  }
  return row[length];
}

const Key *nearest_key(const char *name) {
  const char *dot = strchr(name, '.'), *own_name = dot ? dot + 1 : name;
  const Key *nearest = keys;
  int least = -1;
  for (const Key *key = keys; key < keys + KEY_COUNT; key++) {
    // The right name in the wrong section counts as one slip.
    int distance = min_int(edit_distance(name, key->name),
                           1 + edit_distance(own_name, strchr(key->name, '.') + 1));
    if (least < 0 || distance < least) {
      least = distance;
      nearest = key;
    }
  }
  return nearest;
}

const char *choice_word(const Key *key, int choice) {
  if (choice == UNSET) return NULL;
  if (key->allowed.choice_named) return key->allowed.choice_named(choice);
  return choice < COUNT_OF(key->allowed.choices) ? key->allowed.choices[choice] : NULL;
}

int find_choice(const Key *key, const char *word) {
  for (int choice = 0; choice_word(key, choice); choice++)
    if (strcasecmp(choice_word(key, choice), word) == 0) return choice;
  return UNSET;
}

char *list_choices(const Key *key) {
  char *list = new_text("%s", choice_word(key, 0));
  for (int choice = 1; choice_word(key, choice); choice++) {
    char *longer = new_text("%s %s", list, choice_word(key, choice));
    free(list);
    list = longer;
  }
  return list;
}

Settings with_kernel(Settings s, const Kernel *kernel) {
  s.kernel_tables = kernel->skips_zeros ? SPARSE : DENSE;
  if (!kernel->on_gpu) {
    s.kernel_simd = find_choice(&keys[KEY_kernel_simd], kernel->instructions);
    return s;
  }
  snprintf(s.kernel_tile, sizeof s.kernel_tile, "%dx%d", kernel->shape.width, kernel->shape.height);
  s.kernel_reads = kernel->shape.reads;
  s.kernel_min_blocks = kernel->shape.min_blocks;
  return s;
}

bool in_scope(const Settings *s, Scope scope) {
  bool elastic = s->problem_fill == ELASTIC, wave = s->run_mode == WAVE;
  bool is_curved = elastic && s->problem_operator == CURVILINEAR;
  switch (scope) {
  case ALWAYS: return true;
  case POSITIONAL: return s->positional;
  case BENCH_MODE: return !wave;
  case WAVE_MODE: return wave;
  case ELASTIC_FILL: return elastic;
  case CURVED_GRID: return is_curved;
  case FUSED: return strcmp(variant_of(s), "fused") == 0;
  case RELIEF: return is_curved && s->grid_topography != FLAT;
  case A_HILL: return is_curved && s->grid_topography == HILL;
  case A_SINE: return is_curved && s->grid_topography == SINE;
  case STRETCHED: return elastic && s->grid_stretch != 1;
  case A_PULSE: return wave && s->wave_initial == PULSE;
  case SEISMOGRAMS: return wave && s->output_seismograms[0];
  case SNAPSHOTS: return wave && s->output_snapshots[0];
  case ON_CPU: return s->run_backend <= CPU;
  case ON_GPU: return s->run_backend != CPU;
  case GPU_FUSED: return s->run_backend != CPU && strcmp(variant_of(s), "fused") == 0;
  case GPU_TILED: return s->run_backend != CPU && strcmp(variant_of(s), "classic") != 0;
  case CLASSIC_BENCH: return !wave && strcmp(variant_of(s), "classic") == 0;
  }
  return false;
}

const char *scope_condition(Scope scope) {
  static const char *const conditions[] = {
      [POSITIONAL] = "a positional deck",
      [BENCH_MODE] = "run.mode = bench",
      [WAVE_MODE] = "run.mode = wave",
      [ELASTIC_FILL] = "problem.fill = elastic",
      [CURVED_GRID] = "an elastic fill and the curvilinear operator",
      [FUSED] = "the fused variant",
      [RELIEF] = "an elastic fill with a hill or a sine",
      [A_HILL] = "an elastic fill with a hill",
      [A_SINE] = "an elastic fill with a sine",
      [STRETCHED] = "an elastic fill with grid.stretch below 1",
      [A_PULSE] = "a wave that starts as a pulse",
      [SEISMOGRAMS] = "a wave with output.seismograms",
      [SNAPSHOTS] = "a wave with output.snapshots",
      [ON_CPU] = "the CPU back end",
      [ON_GPU] = "a GPU back end",
      [GPU_FUSED] = "the fused variant on a GPU",
      [GPU_TILED] = "a GPU, and a variant other than classic",
      [CLASSIC_BENCH] = "the classic variant in bench mode"};
  return conditions[scope];
}
