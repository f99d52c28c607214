#include "report/resource_text.h"
#include "base/portable.h"
#include "report/place_text.h"
#include "report/resource_columns.h"
#include "report/side_by_side.h"
#include "resources/changes.h"
#include <stdlib.h>

enum { NAMES_SHOWN = 5 };

static void print_changes(FILE *file, const json_t *report) {
  static const Column columns[] = {{"arch", "arch", 0},
                                   {"figure", "what changed", 0},
                                   {"before", "before", -1},
                                   {"after", "after", -1},
                                   {"worse", "worse", 0},
                                   {"kernel", "kernel", 0},
                                   {0}};
  const json_t *changes = json_object_get(report, "changes");
  fprintf(file, "%.0f kernels are also in the baseline.%s\n", number_in(report, "matched"),
          json_array_size(changes) ? "" : " Nothing changed.");
  print_named(file, changes, columns);
}

static void print_totals(FILE *file, const json_t *rows) {
  static const Column spills[] = {{"file", "file", 0}, {"arch", "arch", 0},     REGISTER_COLUMNS,
                                  SPILL_COLUMNS,       {"kernel", "kernel", 0}, {0}};
  static const Column occupancy[] = {
      {"file", "file", 0},
      {"arch", "arch", 0},
      {"code_bytes", "code\nbytes", 0},
      OCCUPANCY_COLUMNS,
      {"limited_by", "limited by", 0},
      {"registers_to_next_wave", "registers to cut\nfor one more", 0},
      {"kernel", "kernel", 0},
      {0}};
  if (json_array_size(rows) == 0) return;
  json_t *copies = json_array(), *row;
  size_t n;
  // A kernel that spills needs more registers, so how many to cut would point the wrong way.
  json_array_foreach(rows, n, row) {
    json_t *copy = row_spills(row) ? json_copy(row) : json_incref(row);
    if (row_spills(row)) json_object_del(copy, "registers_to_next_wave");
    json_array_append_new(copies, copy);
  }
  int first = rows_differ_in(rows, "file") ? 0 : 1;
  print_named(file, copies, spills + first);
  fputc('\n', file);
  print_named(file, copies, occupancy + first);
  json_decref(copies);
}

static void print_indented(FILE *file, const char *text) {
  enum { INDENT = 2, WIDTH = PAGE_COLUMNS - INDENT };
  while (*text) {
    const char *space = strlen(text) > WIDTH ? memrchr(text, ' ', WIDTH + 1) : NULL;
    int length = space ? (int)(space - text) : (int)strlen(text);
    fprintf(file, "%*s%.*s\n", INDENT, "", length, text);
    text += length + (space != NULL);
  }
}

// Kernels with the same advice share it.
static void print_advice(FILE *file, const json_t *rows) {
  json_t *by_advice = json_object(), *row, *kernels;
  size_t n;
  json_array_foreach(rows, n, row) {
    const char *advice = text_in(row, "advice");
    if (*advice && !json_object_get(by_advice, advice)) put(by_advice, advice, json_array());
    json_array_append(json_object_get(by_advice, advice), row);
  }
  bool with_files = rows_differ_in(rows, "file");
  const char *advice;
  json_object_foreach(by_advice, advice, kernels) {
    int count = (int)json_array_size(kernels);
    fputc('\n', file);
    for (int k = 0; k < min_int(count, NAMES_SHOWN); k++)
      print_kernel_heading(file, json_array_get(kernels, k), with_files);
    if (count > NAMES_SHOWN) fprintf(file, "and %d more:\n", count - NAMES_SHOWN);
    print_indented(file, advice);
  }
  json_decref(by_advice);
}

// With a baseline, only the kernels that got worse need advice.
static json_t *rows_to_show(const json_t *report, bool hides_helpers) {
  const json_t *changes = json_object_get(report, "changes");
  json_t *worse = json_object(), *shown = json_array(), *row;
  size_t n;
  json_array_foreach(changes, n, row) {
    if (json_is_true(json_object_get(row, "worse")))
      put(worse, text_in(row, "kernel"), json_true());
  }
  json_array_foreach(json_object_get(report, "resources"), n, row) {
    bool is_shown = changes
                        ? json_object_get(worse, text_in(row, "kernel")) != NULL
                        : !hides_helpers || *text_in(row, "variant") || spills_or_uses_scratch(row);
    if (is_shown) json_array_append(shown, row);
  }
  json_decref(worse);
  return shown;
}

void print_resources(FILE *file, const json_t *report, bool hides_helpers) {
  const json_t *rows = json_object_get(report, "resources");
  const json_t *table = json_object_get(report, "table");
  bool has_changes = json_object_get(report, "changes");
  json_t *shown = rows_to_show(report, hides_helpers);
  size_t hidden = json_array_size(rows) - json_array_size(shown);
  if (table) print_side_by_side(file, table, rows);
  if (has_changes) print_changes(file, report);
  if (!table && !has_changes) {
    print_totals(file, shown);
    if (hidden)
      fprintf(file, "\n%zu rows of helper kernels are left out; --all lists them.\n", hidden);
  }
  if (!table) print_advice(file, shown);
  print_where(file, report, rows_differ_in(rows, "file"));
  print_annotated(file, json_object_get(report, "lines"), rows_differ_in(rows, "file"));
  json_decref(shown);
}

void warn_of_spills(FILE *file, const json_t *report) {
  json_t *row;
  size_t n;
  json_array_foreach(json_object_get(report, "resources"), n, row) {
    if (!row_spills(row)) continue;
    bool in_bytes = strcmp(text_in(row, "spill_unit"), "bytes") == 0;
    const char *kinds[][2] = {{"spills", in_bytes ? "bytes" : "VGPR stores"},
                              {"agpr_spills", "stores to AGPRs"},
                              {"sgpr_spills", "SGPR stores"}};
    const char *joint = "spills";
    fprintf(file, "warning: %s", text_in(row, "kernel"));
    for (int k = 0; k < 3; k++) {
      if (!(number_in(row, kinds[k][0]) > 0)) continue;
      fprintf(file, " %s %.0f %s", joint, number_in(row, kinds[k][0]), kinds[k][1]);
      joint = "and";
    }
    fprintf(file, "%s%s\n", *text_in(row, "arch") ? " on " : "", text_in(row, "arch"));
  }
}
