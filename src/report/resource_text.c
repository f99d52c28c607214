#include "report/resource_text.h"
#include "base/json.h"
#include "report/resource_columns.h"
#include "resources/changes.h"
#include "resources/names.h"
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 120, SITES_SHOWN = 10, LOCATION_COLUMNS = 40 };

// The name comes last, in the room that the figures leave.
static void print_named(FILE *file, const json_t *rows, const Column *columns) {
  json_t *copies = with_spills_by_unit(rows), *row;
  size_t n;
  json_array_foreach(copies, n, row) json_object_del(row, "kernel");
  int room = COLUMNS - table_width(copies, columns) - COLUMN_GAP;
  json_array_foreach(rows, n, row) {
    char *name = name_within(text_in(row, "kernel"), room < 24 ? 24 : room);
    put(json_array_get(copies, n), "kernel", text_as_json(name));
    free(name);
  }
  print_table(file, copies, columns);
  json_decref(copies);
}

static void put_location(json_t *row, const char *field, const char *source, const char *line) {
  const char *path = text_in(row, source),
             *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  if (!*path) return;
  char *text = isnan(number_in(row, line))
                   ? new_text("%.*s, no one line", LOCATION_COLUMNS - 13, name)
                   : new_text("%.*s:%.0f", LOCATION_COLUMNS - 8, name, number_in(row, line));
  put(row, field, text_as_json(text));
  free(text);
}

static bool is_of_same_kernel(const json_t *a, const json_t *b) {
  const char *fields[] = {"kernel", "arch", "file"};
  for (int f = 0; f < 3; f++)
    if (strcmp(text_in(a, fields[f]), text_in(b, fields[f])) != 0) return false;
  return true;
}

// Takes the rows of one kernel from `*next` on.
static json_t *take_rows(const json_t *rows, size_t *next, const json_t *kernel) {
  json_t *taken = json_array();
  for (; *next < json_array_size(rows) && is_of_same_kernel(json_array_get(rows, *next), kernel);
       ++*next) {
    json_t *row = json_copy(json_array_get(rows, *next));
    put_location(row, "place", "source", "line");
    put_location(row, "inlined", "inlined_source", "inlined_line");
    json_array_append_new(taken, row);
  }
  return taken;
}

static void print_sites(FILE *file, json_t *sites) {
  static const Column columns[] = {{"loop_depth", "loop depth", 0},
                                   {"kind", "spilled to", 0},
                                   {"stores", "stores", 0},
                                   {"loads", "loads", 0},
                                   {"place", "line", 0},
                                   {"inlined", "inlined from", 0},
                                   {0}};
  double stores[2] = {0}, loads[2] = {0};
  size_t count = json_array_size(sites);
  for (size_t n = count; n-- > 0;) {
    json_t *site = json_array_get(sites, n);
    bool in_loop = number_in(site, "loop_depth") > 0;
    stores[in_loop] += number_in(site, "stores");
    loads[in_loop] += number_in(site, "loads");
    if (strcmp(text_in(site, "kind"), "sgpr") == 0) put(site, "kind", json_string("VGPR lane"));
    if (strcmp(text_in(site, "kind"), "agpr") == 0) put(site, "kind", json_string("AGPR"));
    if (n >= SITES_SHOWN) json_array_remove(sites, n);
  }
  if (count == 0) {
    fputs("No spills.\n", file);
    return;
  }
  fprintf(file,
          "Spills inside loops: %.0f stores and %.0f loads. Outside loops: %.0f stores and %.0f "
          "loads.\n",
          stores[1], loads[1], stores[0], loads[0]);
  print_table(file, sites, columns);
  if (count > SITES_SHOWN)
    fprintf(file, "%zu more sites are in the JSON report.\n", count - SITES_SHOWN);
}

static void print_where(FILE *file, const json_t *sites, const json_t *pressure) {
  static const Column columns[] = {{"loop_depth", "loop depth", 0},
                                   {"live_registers", "most live registers", 0},
                                   {"place", "line", 0},
                                   {"inlined", "inlined from", 0},
                                   {0}};
  for (size_t site = 0, peak = 0; peak < json_array_size(pressure);) {
    const json_t *kernel = json_array_get(pressure, peak);
    char *name =
        name_within(text_in(kernel, "kernel"), COLUMNS - 5 - (int)strlen(text_in(kernel, "arch")));
    fprintf(file, "\n%s on %s:\n", name, text_in(kernel, "arch"));
    json_t *own_sites = take_rows(sites, &site, kernel),
           *own_peaks = take_rows(pressure, &peak, kernel);
    print_sites(file, own_sites);
    print_table(file, own_peaks, columns);
    json_decref(own_sites);
    json_decref(own_peaks);
    free(name);
  }
}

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
  static const Column spills[] = {
      {"arch", "arch", 0}, REGISTER_COLUMNS, SPILL_COLUMNS, {"kernel", "kernel", 0}, {0}};
  static const Column occupancy[] = {
      {"arch", "arch", 0},
      OCCUPANCY_COLUMNS,
      {"limited_by", "limited by", 0},
      {"registers_to_next_wave", "registers to cut\nfor one more", 0},
      {"kernel", "kernel", 0},
      {0}};
  if (json_array_size(rows) == 0) return;
  print_named(file, rows, spills);
  fputc('\n', file);
  print_named(file, rows, occupancy);
}

void print_resources(FILE *file, const json_t *report) {
  if (json_object_get(report, "changes"))
    print_changes(file, report);
  else
    print_totals(file, json_object_get(report, "resources"));
  print_where(file, json_object_get(report, "sites"), json_object_get(report, "pressure"));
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
