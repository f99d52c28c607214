#include "device/targets.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From "AMDGPU Generic Processors" in LLVM's AMDGPUUsage.
static const struct {
  const char *name, *chips;
} generic_targets[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx9-4-generic", "gfx940 gfx941 gfx942 gfx950"},
    {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
    {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
    {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
    {"gfx12-generic", "gfx1200 gfx1201"}};

int sm_number(const char *arch) {
  return strncmp(arch, "sm_", 3) == 0 ? (int)(strtoul(arch + 3, NULL, 10) % 10000) : 0;
}

static bool same_chip(const char *a, const char *b) {
  size_t length = strcspn(a, ":");
  return length == strcspn(b, ":") && strncmp(a, b, length) == 0;
}

static bool features_agree(const char *built, const char *device) {
  for (const char *feature = strchr(built, ':'); feature; feature = strchr(feature + 1, ':')) {
    int length = (int)strcspn(feature + 1, ":");
    char opposite[64];
    snprintf(opposite, sizeof opposite, "%.*s%c", length, feature,
             feature[length] == '+' ? '-' : '+');
    if (strstr(device, opposite)) return false;
  }
  return true;
}

static bool any_word(const char *words, bool (*test)(const char *, const char *),
                     const char *device) {
  char word[64];
  for (int used; sscanf(words, "%63s%n", word, &used) == 1; words += used)
    if (test(word, device)) return true;
  return false;
}

bool code_runs_on(const char *built, const char *device) {
  // An NVIDIA chip also runs the code of earlier ones of its generation.
  int sm = sm_number(built), own = sm_number(device);
  if (sm) return sm / 10 == own / 10 && sm <= own;
  bool fits = same_chip(built, device);
  for (int n = 0; n < COUNT_OF(generic_targets); n++)
    if (same_chip(built, generic_targets[n].name))
      fits = any_word(generic_targets[n].chips, same_chip, device);
  return fits && features_agree(built, device);
}

bool any_code_runs_on(const char *built, const char *device) {
  return any_word(built, code_runs_on, device);
}
