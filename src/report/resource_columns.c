#include "report/resource_columns.h"
#include "base/portable.h"
#include "resources/names.h"
#include <stdlib.h>

enum { LEAST_NAME_COLUMNS = 32 };

static void put_spills(json_t *copy, const json_t *row) {
  bool in_bytes = strcmp(text_in(row, "spill_unit"), "bytes") == 0;
  json_object_set(copy, in_bytes ? "spilled_bytes" : "spill_stores",
                  json_object_get(row, "spills"));
  if (json_is_true(json_object_get(row, "dynamic_stack")))
    put(copy, "scratch_bytes", json_string("unbounded"));
}

json_t *with_spills_by_unit(const json_t *rows) {
  json_t *copies = json_array(), *row;
  size_t n;
  json_array_foreach(rows, n, row) {
    json_t *copy = json_copy(row);
    put_spills(copy, row);
    json_array_append_new(copies, copy);
  }
  return copies;
}

void print_named(FILE *file, const json_t *rows, const Column *columns) {
  json_t *copies = json_array(), *row;
  size_t n;
  json_array_foreach(rows, n, row) {
    json_t *copy = json_object();
    for (const Column *c = columns; c->field; c++)
      if (strcmp(c->field, "kernel") != 0)
        json_object_set(copy, c->field, json_object_get(row, c->field));
    put_spills(copy, row);
    json_array_append_new(copies, copy);
  }
  int room = max_int(PAGE_COLUMNS - table_width(copies, columns) - COLUMN_GAP, LEAST_NAME_COLUMNS);
  json_array_foreach(rows, n, row) {
    char *name = name_within(text_in(row, "kernel"), room);
    put(json_array_get(copies, n), "kernel", text_as_json(name));
    free(name);
  }
  print_table(file, copies, columns);
  json_decref(copies);
}

bool is_of_same_kernel(const json_t *a, const json_t *b) {
  const char *fields[] = {"kernel", "arch", "file"};
  for (int f = 0; f < COUNT_OF(fields); f++)
    if (strcmp(text_in(a, fields[f]), text_in(b, fields[f])) != 0) return false;
  return true;
}

void print_kernel_heading(FILE *file, const json_t *row, bool with_file) {
  const char *arch = text_in(row, "arch");
  char *place = new_text("%s%s%s%s", *arch ? " on " : "", arch, with_file ? " in " : "",
                         with_file ? text_in(row, "file") : "");
  char *name = name_within(text_in(row, "kernel"),
                           max_int(PAGE_COLUMNS - 1 - (int)strlen(place), LEAST_NAME_COLUMNS));
  fprintf(file, "%s%s:\n", name, place);
  free(name);
  free(place);
}
