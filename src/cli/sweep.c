// Runs every combination of the varied keys, and ranks those that pass.
#include "base/json.h"
#include "base/paths.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/run.h"
#include "deck/read.h"
#include "deck/values.h"
#include "domain/progress.h"
#include "report/sweep_rows.h"
#include "wave/snapshots.h"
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
  char *assignment = new_text("%s=%s", json_string_value(name), json_string_value(value));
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

// Whether two rows would write the same seismograms or series of snapshots.
static bool outputs_collide(const Deck *base, const json_t *axes, const json_t *varied, int count) {
  json_t *taken = json_object();
  bool collide = false;
  for (int index = 0; index < count && !collide; index++) {
    Deck deck = *base;
    json_decref(configure(&deck, axes, varied, index));
    const Settings *s = &deck.settings;
    char *series = series_file(s->output_snapshots);
    const char *paths[] = {s->output_seismograms, s->output_snapshots[0] ? series : ""};
    for (int n = 0; n < COUNT_OF(paths) && s->run_mode == WAVE; n++) {
      Path identity;
      if (!*paths[n] || is_stream(paths[n]) || !identify_file(paths[n], identity)) continue;
      collide = collide || json_object_get(taken, identity);
      json_object_set_new_nocheck(taken, identity, json_true());
    }
    free(series);
  }
  json_decref(taken);
  return collide;
}

// Puts the row's number into the key's text, `before` characters from its start.
static void number_name(Deck *deck, KeyNumber key, char *name, size_t before, int row) {
  char *numbered = new_text("%.*s_row%d%s", (int)before, name, row, name + before);
  if (strlen(numbered) > LONGEST_TEXT) deck_fail(deck, key, "is too long to take a row's number");
  snprintf(name, sizeof(TEXT_value), "%s", numbered);
  free(numbered);
}

static void number_outputs(Deck *deck, int row) {
  char *table = deck->settings.output_seismograms, *series = deck->settings.output_snapshots;
  const char *extension = strrchr(basename(table), '.');
  if (*table && !is_stream(table))
    number_name(deck, KEY_output_seismograms, table,
                extension ? (size_t)(extension - table) : strlen(table), row);
  if (*series) number_name(deck, KEY_output_snapshots, series, strlen(series), row);
}

typedef struct {
  const Deck *base;
  const json_t *axes, *varied;
  int count;
  bool numbers_outputs;
} Plan;

static json_t *configure_row(const Plan *plan, int index, Deck *deck) {
  *deck = *plan->base;
  json_t *row = configure(deck, plan->axes, plan->varied, index);
  if (plan->numbers_outputs) number_outputs(deck, index + 1);
  return row;
}

static bool check_outputs(const Plan *plan, const Options *options) {
  for (int index = 0; index < plan->count && !failure.code; index++) {
    Deck deck;
    json_decref(configure_row(plan, index, &deck));
    check_wave_outputs(options, &deck);
  }
  return !failure.code;
}

static void run_rows(json_t *sweep, const Plan *plan) {
  json_t *rows = json_array(), *notes = json_object(), *note;
  Failure first = {0};
  int wrong = 0, ran = 0;
  Progress progress = start_progress("configuration", plan->count);
  for (int index = 0; index < plan->count; index++) {
    Deck deck;
    json_t *row = configure_row(plan, index, &deck), *report = run_deck(&deck);
    Failure ending = take_failure();
    add_result(row, report, &ending);
    json_t *launches = json_object_get(json_object_get(report, "timing"), "kernels");
    put(row, "kernels", launches ? json_incref(launches) : json_array());
    json_array_append_new(rows, row);
    size_t n;
    json_array_foreach(json_object_get(report, "notes"), n, note)
        json_object_set(notes, json_string_value(note), note);
    const char *shared[] = {"build", "machine", "ranks", "threads", "backend", "deck"};
    for (int f = 0; report && !ran && f < COUNT_OF(shared); f++)
      json_object_set(sweep, shared[f], json_object_get(report, shared[f]));
    ran += report != NULL;
    wrong += ending.code == CHECK_FAILED;
    if (!first.code) first = ending;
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
  Plan plan = {&deck, axes, varied, (int)fmin(count, MOST_ROWS), false};
  if (!failure.code)
    plan.numbers_outputs = reduced(outputs_collide(&deck, axes, varied, plan.count), MAXIMUM) > 0;
  if (!failure.code && check_outputs(&plan, options)) {
    const char *name;
    sweep = new_report();
    put(sweep, "varied", json_array());
    json_object_foreach(varied, name, value)
        json_array_append_new(json_object_get(sweep, "varied"), json_string(name));
    run_rows(sweep, &plan);
  }
  json_decref(axes);
  json_decref(varied);
  free(text);
  return sweep;
}
