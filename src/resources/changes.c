#include "resources/changes.h"
#include "base/json.h"
#include "resources/findings.h"
#include <stdlib.h>
#include <string.h>

bool row_spills(const json_t *row) {
  return number_in(row, "spills") > 0 || number_in(row, "sgpr_spills") > 0 ||
         number_in(row, "agpr_spills") > 0;
}

bool spills_or_uses_scratch(const json_t *row) {
  return row_spills(row) || number_in(row, "scratch_bytes") > 0;
}

// Features such as :xnack- do not make another architecture.
static char *key_of(const json_t *row, bool with_arch) {
  const char *arch = with_arch ? text_in(row, "arch") : "";
  return new_text("%.*s %s", (int)strcspn(arch, ":"), arch, text_in(row, "kernel"));
}

// Each key's rows, last first, so that kernels of one name pair up in order.
static json_t *index_of(const json_t *rows, bool with_arch) {
  json_t *index = json_object();
  for (size_t n = json_array_size(rows); n-- > 0;) {
    char *key = key_of(json_array_get(rows, n), with_arch);
    if (!json_object_get(index, key)) put(index, key, json_array());
    json_array_append(json_object_get(index, key), json_array_get(rows, n));
    free(key);
  }
  return index;
}

static bool all_name_their_arch(const json_t *rows) {
  for (size_t n = 0; n < json_array_size(rows); n++) {
    const json_t *row = json_array_get(rows, n);
    if (!*text_in(row, "arch") && !json_is_true(json_object_get(row, "is_function"))) return false;
  }
  return true;
}

static void add_change(json_t *changes, const json_t *row, const char *figure, json_t *before,
                       json_t *after, bool is_worse) {
  json_array_append_new(changes, json_pack("{sO sO? ss sO? sO? sb}", "kernel",
                                           json_object_get(row, "kernel"), "arch",
                                           json_object_get(row, "arch"), "figure", figure, "before",
                                           before, "after", after, "worse", is_worse));
}

static double growth_of(const json_t *before, const json_t *after, const char *field) {
  return number_in(after, field) - number_in(before, field);
}

static void compare_figure(json_t *changes, const json_t *before, const json_t *after,
                           const char *field, bool is_worse) {
  if (fabs(growth_of(before, after, field)) > 0)
    add_change(changes, after, field, json_object_get(before, field), json_object_get(after, field),
               is_worse);
}

// Sources know more or less of a launch, so occupancy counts only where a cause of it changed too.
static void compare_rows(json_t *changes, const json_t *before, const json_t *after) {
  bool know_same_launch = !*text_in(before, "variant") == !*text_in(after, "variant");
  size_t first = json_array_size(changes);
  for (Figure f = 0; f < REPORTED_FIGURES; f++) {
    bool is_spill = f == SPILLS || f == SGPR_SPILLS || f == AGPR_SPILLS || f == SCRATCH_BYTES;
    if (f != SHARED_BYTES || know_same_launch)
      compare_figure(changes, before, after, figure_fields[f],
                     is_spill && growth_of(before, after, figure_fields[f]) > 0);
  }

  if (know_same_launch && json_array_size(changes) > first)
    compare_figure(changes, before, after, "occupancy", growth_of(before, after, "occupancy") < 0);
}

json_t *changes_between(const json_t *baseline, const json_t *rows, int *matched) {
  bool with_arch = all_name_their_arch(baseline) && all_name_their_arch(rows);
  json_t *changes = json_array(), *index = index_of(baseline, with_arch), *row, *unmatched;
  json_t *baseline_archs = json_object();
  size_t n;
  json_array_foreach(baseline, n, row) put(baseline_archs, text_in(row, "arch"), json_true());
  *matched = 0;
  json_array_foreach(rows, n, row) {
    char *key = key_of(row, with_arch);
    json_t *candidates = json_object_get(index, key);
    size_t count = json_array_size(candidates);
    if (count > 0) {
      compare_rows(changes, json_array_get(candidates, count - 1), row);
      json_array_remove(candidates, count - 1);
      ++*matched;
    } else {
      // Or a new name would get a spill past the gate.
      bool is_comparable = !with_arch || json_object_get(baseline_archs, text_in(row, "arch"));
      add_change(changes, row, "added", NULL, NULL, is_comparable && spills_or_uses_scratch(row));
    }
    free(key);
  }
  const char *key;
  json_object_foreach(index, key, unmatched) {
    json_array_foreach(unmatched, n, row) add_change(changes, row, "removed", NULL, NULL, false);
  }
  json_decref(baseline_archs);
  json_decref(index);
  return changes;
}
