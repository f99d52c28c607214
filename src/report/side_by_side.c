#include "report/side_by_side.h"
#include "base/failure.h"
#include "base/json.h"
#include "report/resource_columns.h"
#include "resources/pairing.h"
#include <stdlib.h>

// Each file's rows, as copies that know their index.
static json_t *rows_by_file(const json_t *rows) {
  json_t *files = json_object();
  for (size_t n = 0; n < json_array_size(rows); n++) {
    json_t *row = json_copy(json_array_get(rows, n));
    put(row, "index", json_integer((json_int_t)n));
    if (!json_object_get(files, text_in(row, "file")))
      put(files, text_in(row, "file"), json_array());
    json_array_append_new(json_object_get(files, text_in(row, "file")), row);
  }
  return files;
}

// A kernel's first row stands for it, and gathers the cells.
static void add_column(json_t *kernels, const json_t *rows, size_t column, bool with_arch) {
  json_t *pairs = pair_rows(kernels, rows, with_arch), *pair;
  size_t n;
  pair_by_lambda(pairs, with_arch);
  json_array_foreach(pairs, n, pair) {
    json_t *kernel = side_of(pair, BEFORE), *row = side_of(pair, AFTER);
    if (!kernel) {
      kernel = row;
      put(kernel, "cells", json_array());
      json_array_append(kernels, kernel);
    }
    json_t *cells = json_object_get(kernel, "cells");
    while (json_array_size(cells) < column) json_array_append(cells, json_null());
    json_array_append(cells, row ? json_object_get(row, "index") : json_null());
  }
  json_decref(pairs);
}

json_t *side_by_side(const json_t *rows) {
  json_t *files = rows_by_file(rows), *own, *kernel;
  json_t *builds = json_array(), *firsts = json_array(), *kernels = json_array();
  const char *file;
  bool with_arch = false;
  json_object_foreach(files, file, own) with_arch |= rows_differ_in(own, "arch");
  json_object_foreach(files, file, own) {
    const json_t *first = json_array_get(own, 0);
    add_column(firsts, own, json_array_size(builds), with_arch);
    json_array_append_new(builds,
                          json_pack("{sO? sO?}", "file", json_object_get(first, "file"), "arch",
                                    with_arch ? NULL : json_object_get(first, "arch")));
  }
  size_t n;
  json_array_foreach(firsts, n, kernel) {
    json_array_append_new(kernels,
                          json_pack("{sO sO? sO}", "kernel", json_object_get(kernel, "kernel"),
                                    "arch", with_arch ? json_object_get(kernel, "arch") : NULL,
                                    "cells", json_object_get(kernel, "cells")));
  }
  json_decref(firsts);
  json_decref(files);
  return json_pack("{so so}", "builds", builds, "kernels", kernels);
}

static char *figure_text(double figure) {
  return isnan(figure) ? new_text("?") : new_text("%g", figure);
}

static json_t *cell_of(const json_t *row) {
  if (!row) return json_null();
  double parked = fmax(number_in(row, "agpr_spills"), 0) + fmax(number_in(row, "sgpr_spills"), 0);
  char *registers = figure_text(number_in(row, "registers"));
  char *spills = figure_text(number_in(row, "spills"));
  char *in_registers = parked > 0 ? new_text("+%g", parked) : new_text("%s", "");
  char *scratch = json_is_true(json_object_get(row, "dynamic_stack"))
                      ? new_text("unbounded")
                      : figure_text(number_in(row, "scratch_bytes"));
  char *occupancy = figure_text(number_in(row, "occupancy"));
  json_t *cell =
      json_sprintf("%s / %s%s / %s / %s", registers, spills, in_registers, scratch, occupancy);
  free(registers);
  free(spills);
  free(in_registers);
  free(scratch);
  free(occupancy);
  return cell;
}

void print_side_by_side(FILE *file, const json_t *table, const json_t *rows) {
  const json_t *builds = json_object_get(table, "builds");
  int count = (int)json_array_size(builds);
  Texts fields = {0}, headings = {0};
  Column *columns = allocate(count + 3, sizeof *columns);
  columns[0] = (Column){"arch", "arch", 0};
  for (int b = 0; b < count; b++) {
    const json_t *build = json_array_get(builds, b);
    const char *name = *text_in(build, "file") ? text_in(build, "file") : "this program";
    add_text(&fields, "%d", b);
    add_text(&headings, "%s%s%s", name, *text_in(build, "arch") ? "\n" : "",
             text_in(build, "arch"));
    columns[1 + b] = (Column){fields.items[b], headings.items[b], 0};
  }
  columns[1 + count] = (Column){"kernel", "kernel", 0};
  json_t *lines = json_deep_copy(json_object_get(table, "kernels")), *line;
  size_t n;
  json_array_foreach(lines, n, line) {
    for (int b = 0; b < count; b++) {
      const json_t *index = json_array_get(json_object_get(line, "cells"), b);
      put(line, fields.items[b],
          cell_of(json_is_integer(index) ? json_array_get(rows, json_integer_value(index)) : NULL));
    }
  }
  print_named(file, lines, columns);
  fputs(
      "\nA cell is registers / spills / scratch bytes / wavefronts per SIMD. Spills are stores on "
      "AMD and bytes on\nNVIDIA, and those after a + go to other registers. A ? is not known.\n",
      file);
  json_decref(lines);
  free(columns);
  free_texts(&fields);
  free_texts(&headings);
}
