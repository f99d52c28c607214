#include "report/sweep_rows.h"
#include "base/json.h"
#include "deck/keys.h"
#include "report/resource_columns.h"
#include <stdlib.h>
#include <string.h>

// Of several launches, the worst figure stands for the row.
static void add_resources(json_t *row, const json_t *report) {
  const char *fields[] = {"registers",  "agprs",       "sgprs",         "spills",
                          "spill_unit", "sgpr_spills", "scratch_bytes", "shared_bytes",
                          "occupancy",  "agpr_spills"};
  const json_t *kernels = json_object_get(json_object_get(report, "timing"), "kernels");
  put(row, "kernel",
      json_pack("s?", json_string_value(json_object_get(json_array_get(kernels, 0), "name"))));
  for (int f = 0; f < COUNT_OF(fields); f++) {
    json_t *worst = json_null();
    for (size_t k = 0; k < json_array_size(kernels); k++) {
      json_t *value =
          json_object_get(json_object_get(json_array_get(kernels, k), "resources"), fields[f]);
      double excess = (json_number_value(value) - json_number_value(worst)) *
                      (strcmp(fields[f], "occupancy") ? 1 : -1);
      if (value && (json_is_null(worst) || excess > 0)) worst = value;
    }
    json_object_set(row, fields[f], worst);
  }
}

void add_result(json_t *row, const json_t *report, const Failure *ending) {
  const json_t *timing = json_object_get(report, "timing"),
               *passed = json_object_get(json_object_get(report, "verify"), "passed");
  const char *statuses[] = {json_is_true(passed) ? "ok" : "unchecked", [CHECK_FAILED] = "failed",
                            [BAD_INPUT] = "invalid", [MACHINE_FAILED] = "error",
                            [DOES_NOT_FIT] = "does not fit"};
  put(row, "status", json_string(statuses[ending->code]));
  put(row, "rank", json_null());
  put(row, "points", json_pack("O?", json_object_get(timing, "points")));
  const char *fields[] = {"median_ms",     "stream_ms", "points_per_second",
                          "gb_per_second", "min_ms",    "max_ms"};
  for (int f = 0; f < COUNT_OF(fields); f++)
    put(row, fields[f], number(ending->code ? NAN : number_in(timing, fields[f])));
  add_resources(row, report);
  const json_t *deck = json_object_get(report, "deck");
  put(row, "seismograms", json_pack("O?", json_object_get(deck, "output.seismograms")));
  put(row, "snapshots", json_pack("O?", json_object_get(deck, "output.snapshots")));
  put(row, "message", text_as_json(ending->code ? ending->message : NULL));
  put(row, "simulated",
      json_pack("O?", json_object_get(json_object_get(report, "machine"), "simulated")));
}

json_t *summary_of(const json_t *report, const Failure *ending) {
  const char *settings[] = {"grid.nx",      "grid.ny",     "grid.nz",    "problem.operator",
                            "problem.fill", "run.backend", "run.variant"};
  json_t *row = json_object();
  for (int n = 0; n < COUNT_OF(settings); n++)
    json_object_set(row, settings[n],
                    json_object_get(json_object_get(report, "deck"), settings[n]));
  json_object_set(row, "ranks", json_object_get(report, "ranks"));
  json_object_set(row, "threads", json_object_get(report, "threads"));
  add_result(row, report, ending);
  json_object_del(row, "rank");
  return row;
}

// By points a second, which compares across sizes; a kernel run alone has only its time.
static double merit(const json_t *row) {
  if (strcmp(text_in(row, "status"), "ok") != 0 || json_is_true(json_object_get(row, "simulated")))
    return NAN;
  return isnan(number_in(row, "points_per_second")) ? -number_in(row, "median_ms")
                                                    : number_in(row, "points_per_second");
}

void rank_rows(json_t *rows) {
  size_t count = json_array_size(rows);
  double *merits = allocate(count, sizeof *merits);
  for (size_t n = 0; n < count; n++) merits[n] = merit(json_array_get(rows, n));
  for (size_t n = 0; n < count; n++) {
    int rank = 1;
    for (size_t other = 0; other < count; other++) rank += merits[other] > merits[n];
    if (!isnan(merits[n])) put(json_array_get(rows, n), "rank", json_integer(rank));
  }
  free(merits);
}

void print_sweep(FILE *file, const json_t *report) {
  static const Column results[] = {{"status", "status", 0},
                                   {"rank", "rank", 0},
                                   {"simulated", "simulated", 0},
                                   {"median_ms", "ms", 4},
                                   {"stream_ms", "floor ms", 4},
                                   {"gb_per_second", "GB/s", 1},
                                   REGISTER_COLUMNS,
                                   SPILL_COLUMNS,
                                   OCCUPANCY_COLUMNS,
                                   {"kernel", "kernel", 0},
                                   {"seismograms", "seismograms", 0},
                                   {"snapshots", "snapshots", 0},
                                   {"message", "why", 0},
                                   {0}};
  Column columns[KEY_COUNT + COUNT_OF(results)];
  const json_t *varied = json_object_get(report, "varied");
  for (size_t n = 0; n < json_array_size(varied); n++) {
    const char *name = json_string_value(json_array_get(varied, n));
    columns[n] = (Column){name, name, -1};
  }
  memcpy(columns + json_array_size(varied), results, sizeof results);
  json_t *rows = with_spills_by_unit(json_object_get(report, "rows"));
  for (size_t n = 0; n < json_array_size(rows); n++)
    if (json_is_false(json_object_get(json_array_get(rows, n), "simulated")))
      json_object_del(json_array_get(rows, n), "simulated");
  print_table(file, rows, columns);
  json_decref(rows);
}
