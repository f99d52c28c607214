#include "resources/resources.h"
#include "base/failure.h"
#include "base/files.h"
#include "base/json.h"
#include "cli/commands.h"
#include "report/resource_columns.h"
#include <stdlib.h>

enum { MOST_MEGABYTES = 1024 };

json_t *resources_command(const Options *options) {
  json_t *report = new_report(), *rows = options->files.count ? json_array() : built_resources();
  put(report, "resources", rows);
  for (int n = 0; n < options->files.count; n++) {
    char *text = read_text(options->files.items[n], MOST_MEGABYTES);
    json_t *found = text ? resources_in(text) : NULL;
    if (json_array_size(found) == 0)
      fail(BAD_INPUT,
           "%s: no kernel found. Give the output of clang -Rpass-analysis=kernel-resource-usage or "
           "of nvcc -Xptxas -v, or AMDGPU assembly from --save-temps",
           options->files.items[n]);
    json_array_extend(rows, found);
    json_decref(found);
    free(text);
    if (failure.code) {
      json_decref(report);
      return NULL;
    }
  }
  if (json_array_size(rows) == 0)
    put(report, "notes",
        json_pack("[s]", "no figures are embedded: they need ENABLE_CUDA, or ENABLE_HIP with clang "
                         "15 or later"));
  return report;
}

void print_resources(FILE *file, const json_t *report) {
  // The name comes last, since a C++ template's can fill the line.
  static const Column columns[] = {
      {"arch", "arch", 0}, RESOURCE_COLUMNS, {"kernel", "kernel", 0}, {0}};
  print_table(file, json_object_get(report, "resources"), columns);
}

void warn_of_spills(FILE *file, const json_t *report) {
  json_t *row;
  size_t n;
  json_array_foreach(json_object_get(report, "resources"), n, row) {
    if (!spills(row)) continue;
    fprintf(file, "warning: %s spills %.0f %s", text_in(row, "kernel"), number_in(row, "spills"),
            text_in(row, "spill_unit"));
    if (number_in(row, "sgpr_spills") > 0)
      fprintf(file, " and %.0f SGPRs", number_in(row, "sgpr_spills"));
    fprintf(file, "%s%s\n", *text_in(row, "arch") ? " on " : "", text_in(row, "arch"));
  }
}
