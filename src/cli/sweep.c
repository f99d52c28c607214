// Runs every combination of the varied keys, and ranks those that pass.
#include "bench/run.h"
#include "cli/commands.h"
#include "deck/values.h"
#include "report/json.h"
#include "report/progress.h"
#include "resources/resources.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 10000 };

// An array of the parts of text[0..length).
static json_t *split_at(const char *text, size_t length, char separator) {
  json_t *parts = json_array();
  for (const char *end = text + length; text <= end;) {
    const char *next = memchr(text, separator, end - text);
    if (!next) next = end;
    json_array_append_new(parts, json_stringn_nocheck(text, next - text));
    text = next + 1;
  }
  return parts;
}

static bool assign(Deck *deck, const json_t *name, const json_t *value) {
  char *assignment;
  if (asprintf(&assignment, "%s=%s", json_string_value(name), json_string_value(value)) < 0)
    abandon("out of memory");
  bool set = deck_override(deck, assignment);
  free(assignment);
  return set;
}

// Appends {names, values} to `axes`, and the keys' proper names to `varied`.
static bool read_axis(const char *text, Deck deck, json_t *axes, json_t *varied) {
  const char *equals = strchr(text, '=');
  if (!equals)
    return fail(BAD_INPUT, "command line: expected --vary SECTION.KEY=V1,V2,..., not %s", text);
  json_t *names = split_at(text, equals - text, '+'),
         *values = split_at(equals + 1, strlen(equals + 1), ','), *name;
  json_array_append_new(axes, json_pack("{so so}", "names", names, "values", values));
  size_t n;
  json_array_foreach(names, n, name) {
    for (size_t v = 0; v < json_array_size(values); v++)
      if (!assign(&deck, name, json_array_get(values, v))) return false;
    const Key *key = find_key(json_string_value(name));
    if (!key) return fail(BAD_INPUT, "command line: --vary %s has spaces in its key", text);
    if (json_object_get(varied, key->name))
      return fail(BAD_INPUT, "command line: %s is varied twice", key->name);
    put(varied, key->name, json_null());
  }
  return true;
}

// The last axis changes fastest.
static json_t *configure(Deck *deck, const json_t *axes, const json_t *varied, size_t index) {
  json_t *row = json_deep_copy(varied), *name;
  for (size_t a = json_array_size(axes), n; a-- > 0;) {
    const json_t *axis = json_array_get(axes, a), *values = json_object_get(axis, "values");
    json_array_foreach(json_object_get(axis, "names"), n, name) {
      const Key *key = find_key(json_string_value(name));
      assign(deck, name, json_array_get(values, index % json_array_size(values)));
      json_t *value = value_as_json(&deck->settings, key);
      put(row, key->name, json_is_null(value) ? json_string(key->fallback) : value);
    }
    index /= json_array_size(values);
  }
  return row;
}

// Of five classic kernels, the worst figure stands for the row.
static void add_resources(json_t *row, const json_t *report) {
  const char *fields[] = {"registers",   "agprs",         "sgprs",        "spills",   "spill_unit",
                          "sgpr_spills", "scratch_bytes", "shared_bytes", "occupancy"};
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

static void add_result(json_t *row, const json_t *report) {
  const json_t *timing = json_object_get(report, "timing"),
               *passed = json_object_get(json_object_get(report, "verify"), "passed");
  const char *statuses[] = {json_is_true(passed) ? "ok" : "unchecked", [CHECK_FAILED] = "failed",
                            [BAD_INPUT] = "invalid", [MACHINE_FAILED] = "does not fit"};
  put(row, "status", json_string(statuses[failure.code]));
  put(row, "rank", json_null());
  put(row, "points", json_pack("O?", json_object_get(timing, "points")));
  const char *fields[] = {"median_ms", "stream_ms", "points_per_second", "gb_per_second"};
  for (int f = 0; f < COUNT_OF(fields); f++)
    put(row, fields[f], number(failure.code ? NAN : number_in(timing, fields[f])));
  add_resources(row, report);
  put(row, "message", json_pack("s?", failure.code ? failure.message : NULL));
  if (!json_object_get(row, "message")) put(row, "message", json_null());
}

// By points a second, which compares across sizes; a kernel run alone has only its time.
static double merit(const json_t *row) {
  if (strcmp(text_in(row, "status"), "ok") != 0) return NAN;
  return isnan(number_in(row, "points_per_second")) ? -number_in(row, "median_ms")
                                                    : number_in(row, "points_per_second");
}

static void rank_rows(json_t *rows) {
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

static void run_rows(json_t *sweep, const Deck *base, const json_t *axes, const json_t *varied,
                     int count) {
  json_t *rows = json_array(), *notes = json_object(), *note;
  Failure first = {0};
  int wrong = 0, ran = 0;
  Progress progress = start_progress("configuration", count);
  for (int index = 0; index < count; index++) {
    Deck deck = *base;
    json_t *row = configure(&deck, axes, varied, index), *report = run_deck(&deck);
    add_result(row, report);
    json_array_append_new(rows, row);
    size_t n;
    json_array_foreach(json_object_get(report, "notes"), n, note)
        json_object_set(notes, json_string_value(note), note);
    const char *shared[] = {"build", "machine", "ranks", "threads"};
    for (int f = 0; report && !ran && f < COUNT_OF(shared); f++)
      json_object_set(sweep, shared[f], json_object_get(report, shared[f]));
    ran += report != NULL;
    wrong += failure.code == CHECK_FAILED;
    if (!first.code) first = failure;
    failure.code = 0;
    json_decref(report);
    show_progress(&progress, index + 1);
  }
  end_progress(&progress);
  rank_rows(rows);
  put(sweep, "rows", rows);
  put(sweep, "notes", json_array());
  const char *text;
  json_object_foreach(notes, text, note) json_array_append(json_object_get(sweep, "notes"), note);
  json_decref(notes);
  if (wrong) fail(CHECK_FAILED, "%d configuration(s) failed verification", wrong);
  if (!ran) fail(first.code, "no configuration ran; the first: %s", first.message);
}

json_t *sweep_command(const Options *options) {
  Deck deck;
  char *text;
  json_t *axes = json_array(), *varied = json_object(), *sweep = NULL, *value;
  double count = 1;
  load_deck(options, &deck, &text);
  for (int n = 0; n < options->varies.count && !failure.code &&
                  read_axis(options->varies.items[n], deck, axes, varied);
       n++)
    count *= (double)json_array_size(json_object_get(json_array_get(axes, n), "values"));
  if (count > MOST_ROWS)
    fail(BAD_INPUT, "the sweep has %.0f configurations; the limit is %d", count, MOST_ROWS);
  if (!failure.code) {
    const char *name;
    sweep = new_report();
    put(sweep, "varied", json_array());
    json_object_foreach(varied, name, value)
        json_array_append_new(json_object_get(sweep, "varied"), json_string(name));
    run_rows(sweep, &deck, axes, varied, (int)count);
  }
  json_decref(axes);
  json_decref(varied);
  free(text);
  return sweep;
}

void print_sweep(FILE *file, const json_t *report) {
  static const Column results[] = {
      {"status", "status", 0},      {"rank", "rank", 0},          {"median_ms", "ms", 4},
      {"stream_ms", "floor ms", 4}, {"gb_per_second", "GB/s", 1}, RESOURCE_COLUMNS,
      {"kernel", "kernel", 0},      {"message", "why", 0},        {0}};
  Column columns[KEY_COUNT + COUNT_OF(results)];
  const json_t *varied = json_object_get(report, "varied");
  for (size_t n = 0; n < json_array_size(varied); n++) {
    const char *name = json_string_value(json_array_get(varied, n));
    columns[n] = (Column){name, name, -1};
  }
  memcpy(columns + json_array_size(varied), results, sizeof results);
  print_table(file, json_object_get(report, "rows"), columns);
}
