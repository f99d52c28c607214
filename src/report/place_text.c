#include "report/place_text.h"
#include "base/portable.h"
#include "report/resource_columns.h"
#include <ctype.h>
#include <stdlib.h>

enum { SITES_SHOWN = 10, LOCATION_COLUMNS = 40 };

// clang-format off
#define ACCESS_COLUMNS {"stores", "stores", 0}, {"loads", "loads", 0}
#define PLACE_COLUMNS {"place", "line", 0}, {"inlined", "inlined from", 0}
// clang-format on

static const char UNSURE[] = "A ? marks accesses that may be a private array's: this file cannot "
                             "tell, but assembly or a recent cubin can.\n";

static void put_location(json_t *row, const char *field, const char *source, const char *line) {
  const char *path = text_in(row, source), *name = basename(path);
  if (!*path) return;
  char *text = isnan(number_in(row, line))
                   ? new_text("%.*s, no one line", LOCATION_COLUMNS - 13, name)
                   : new_text("%.*s:%.0f", LOCATION_COLUMNS - 8, name, number_in(row, line));
  put(row, field, text_as_json(text));
  free(text);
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

static bool may_be_array(const json_t *row) {
  return json_is_true(json_object_get(row, "may_be_array"));
}

static void print_first_rows(FILE *file, json_t *rows, const Column *columns) {
  size_t count = json_array_size(rows);
  for (size_t n = count; n > SITES_SHOWN; n--) json_array_remove(rows, n - 1);
  print_table(file, rows, columns);
  if (count > SITES_SHOWN)
    fprintf(file, "%zu more sites are in the JSON report.\n", count - SITES_SHOWN);
}

static void print_sites(FILE *file, json_t *sites) {
  static const Column columns[] = {{"loop_depth", "loop depth", 0},
                                   {"kind", "spilled to", 0},
                                   ACCESS_COLUMNS,
                                   PLACE_COLUMNS,
                                   {0}};
  double stores[2] = {0}, loads[2] = {0};
  bool is_unsure = false;
  json_t *site;
  size_t n;
  json_array_foreach(sites, n, site) {
    bool in_loop = number_in(site, "loop_depth") > 0;
    stores[in_loop] += number_in(site, "stores");
    loads[in_loop] += number_in(site, "loads");
    is_unsure |= may_be_array(site);
    if (may_be_array(site)) put(site, "kind", json_string("scratch?"));
    if (strcmp(text_in(site, "kind"), "sgpr") == 0) put(site, "kind", json_string("VGPR lane"));
    if (strcmp(text_in(site, "kind"), "agpr") == 0) put(site, "kind", json_string("AGPR"));
  }
  if (json_array_size(sites) == 0) {
    fputs("No spills.\n", file);
    return;
  }
  fprintf(file,
          "%s inside loops: %.0f stores and %.0f loads. Outside loops: %.0f stores and %.0f "
          "loads.\n",
          is_unsure ? "Spills or array accesses" : "Spills", stores[1], loads[1], stores[0],
          loads[0]);
  print_first_rows(file, sites, columns);
  if (is_unsure) fputs(UNSURE, file);
}

void print_where(FILE *file, const json_t *report, bool with_files) {
  static const Column array_columns[] = {
      {"loop_depth", "loop depth", 0}, ACCESS_COLUMNS, PLACE_COLUMNS, {0}};
  static const Column peak_columns[] = {{"loop_depth", "loop depth", 0},
                                        {"live_registers", "most live registers", 0},
                                        PLACE_COLUMNS,
                                        {0}};
  const json_t *pressure = json_object_get(report, "pressure");
  for (size_t site = 0, array = 0, peak = 0; peak < json_array_size(pressure);) {
    const json_t *kernel = json_array_get(pressure, peak);
    fputc('\n', file);
    print_kernel_heading(file, kernel, with_files);
    json_t *sites = take_rows(json_object_get(report, "sites"), &site, kernel);
    json_t *arrays = take_rows(json_object_get(report, "arrays"), &array, kernel);
    json_t *peaks = take_rows(pressure, &peak, kernel);
    print_sites(file, sites);
    if (json_array_size(arrays)) fputs("Private arrays and calls use scratch here:\n", file);
    print_first_rows(file, arrays, array_columns);
    print_table(file, peaks, peak_columns);
    json_decref(sites);
    json_decref(arrays);
    json_decref(peaks);
  }
}

// A blank for none, so that the figures that matter stand out.
static void print_figure(FILE *file, const json_t *row, const char *field, const char *mark) {
  if (number_in(row, field) > 0)
    fprintf(file, "%6.0f%-1s", number_in(row, field), mark);
  else
    fprintf(file, "%7s", "");
}

static void print_line(FILE *file, const json_t *row) {
  const char *mark = may_be_array(row) ? "?" : "";
  print_figure(file, row, "live_registers", "");
  print_figure(file, row, "stores", mark);
  print_figure(file, row, "loads", mark);
  print_figure(file, row, "array_accesses", "");
  print_figure(file, row, "loop_depth", "");
  print_figure(file, row, "line", "");
  const char *text = isnan(number_in(row, "line")) ? "(code of no one line)" : text_in(row, "text");
  fputs(*text ? "| " : "|", file);
  for (; *text; text++) fputc(iscntrl((unsigned char)*text) && *text != '\t' ? '?' : *text, file);
  fputc('\n', file);
}

void print_annotated(FILE *file, const json_t *lines, bool with_files) {
  bool is_unsure = false;
  for (size_t n = 0; n < json_array_size(lines); n++) {
    const json_t *row = json_array_get(lines, n), *last = n ? json_array_get(lines, n - 1) : NULL;
    bool starts_kernel = !last || !is_of_same_kernel(row, last);
    if (starts_kernel) {
      fputc('\n', file);
      print_kernel_heading(file, row, with_files);
      fputs("  live  spill  spill  array   loop\n  regs stores  loads   uses  depth   line\n",
            file);
    }
    bool starts_source =
        starts_kernel || strcmp(text_in(row, "source"), text_in(last, "source")) != 0;
    if (starts_source && *text_in(row, "source"))
      fprintf(file, "%42s%s\n", "", text_in(row, "source"));
    else if (!starts_source && number_in(row, "line") > number_in(last, "line") + 1)
      fprintf(file, "%41s\n", "...");
    print_line(file, row);
    is_unsure |= may_be_array(row);
  }
  if (is_unsure) fputs(UNSURE, file);
}
