#include "resources/changes.h"
#include "base/json.h"
#include "resources/findings.h"
#include "resources/pairing.h"

bool row_spills(const json_t *row) {
  return number_in(row, "spills") > 0 || number_in(row, "sgpr_spills") > 0 ||
         number_in(row, "agpr_spills") > 0;
}

static bool has_dynamic_stack(const json_t *row) {
  return json_is_true(json_object_get(row, "dynamic_stack"));
}

bool uses_scratch(const json_t *row) {
  return number_in(row, "scratch_bytes") > 0 || has_dynamic_stack(row);
}

bool spills_or_uses_scratch(const json_t *row) { return row_spills(row) || uses_scratch(row); }

bool know_same_launch(const json_t *before, const json_t *after) {
  return !*text_in(before, "variant") == !*text_in(after, "variant");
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
  bool is_same_launch = know_same_launch(before, after);
  size_t first = json_array_size(changes);
  for (Figure f = 0; f < REPORTED_FIGURES; f++) {
    bool is_spill = f == SPILLS || f == SGPR_SPILLS || f == AGPR_SPILLS || f == SCRATCH_BYTES;
    if (f != SHARED_BYTES || is_same_launch)
      compare_figure(changes, before, after, figure_fields[f],
                     is_spill && growth_of(before, after, figure_fields[f]) > 0);
  }
  if (is_same_launch) compare_figure(changes, before, after, "block_threads", false);
  bool bound_came_or_went =
      !isnan(number_in(before, "code_bytes") + number_in(after, "code_bytes")) &&
      isnan(growth_of(before, after, "block_threads"));
  if (is_same_launch && (json_array_size(changes) > first || bound_came_or_went))
    compare_figure(changes, before, after, "occupancy", growth_of(before, after, "occupancy") < 0);
  if (has_dynamic_stack(before) != has_dynamic_stack(after))
    add_change(changes, after, "dynamic_stack", json_object_get(before, "dynamic_stack"),
               json_object_get(after, "dynamic_stack"), has_dynamic_stack(after));
}

json_t *changes_in(const json_t *pairs, int *matched) {
  json_t *changes = json_array();
  *matched = 0;
  for (size_t n = 0; n < json_array_size(pairs); n++) {
    const json_t *pair = json_array_get(pairs, n);
    const json_t *before = side_of(pair, BEFORE), *after = side_of(pair, AFTER);
    if (before && after)
      compare_rows(changes, before, after);
    else
      add_change(changes, after ? after : before, after ? "added" : "removed", NULL, NULL,
                 after && spills_or_uses_scratch(after));
    *matched += before && after;
  }
  return changes;
}
