#include "cli/outputs.h"
#include "base/files.h"
#include "report/table.h"
#include "wave/snapshots.h"
#include <string.h>
#include <unistd.h>

static bool is_dash(const char *path) { return path && strcmp(path, "-") == 0; }

bool check_report_files(const Options *options) {
  const char *outputs[] = {options->json, options->csv};
  if (options->json && options->csv && same_destination(options->json, options->csv))
    return fail(BAD_INPUT, "--json and --csv both name %s", options->csv);
  for (int n = 0; n < COUNT_OF(outputs); n++) {
    if (!outputs[n]) continue;
    if (!*outputs[n]) return fail(BAD_INPUT, "the name of an output file is empty");
    for (int file = 0; file < options->files.count; file++)
      if (!is_dash(options->files.items[file]) && same_file(outputs[n], options->files.items[file]))
        return fail(BAD_INPUT, "%s is an input, and would be overwritten", outputs[n]);
    if (options->baseline && same_file(outputs[n], options->baseline))
      return fail(BAD_INPUT, "%s is the baseline, and would be overwritten", outputs[n]);
    if (!output_possible(outputs[n])) return false;
  }
  return true;
}

static bool check_clashes(const Options *options, const Deck *deck) {
  const char *seismograms = deck->settings.output_seismograms,
             *series = deck->settings.output_snapshots;
  const struct {
    const char *path, *role;
  } others[] = {{deck->path, "the deck"},
                {options->json, "--json"},
                {options->csv, "--csv"},
                {seismograms, "output.seismograms"}};
  if (is_dash(seismograms)) return deck_fail(deck, KEY_output_seismograms, "must name a file");
  for (int n = 0; n < COUNT_OF(others); n++) {
    const char *path = others[n].path;
    if (!path || !*path) continue;
    if (*seismograms && path != seismograms && same_file(seismograms, path))
      return deck_fail(deck, KEY_output_seismograms, "and %s name the same file", others[n].role);
    if (*series && belongs_to_series(series, path))
      return deck_fail(deck, KEY_output_snapshots, "would overwrite %s, which %s names", path,
                       others[n].role);
  }
  return !*seismograms || output_possible(seismograms);
}

bool check_wave_outputs(const Options *options, const Deck *deck) {
  const Settings *s = &deck->settings;
  if (s->run_mode != WAVE) return true;
  if ((ranks.rank > 0 || check_clashes(options, deck)) && s->output_snapshots[0])
    series_possible(s->output_snapshots);
  return agree();
}

// Writes those outputs that are, or are not, streams.
static void write_outputs(const Options *options, const json_t *report, bool streams) {
  Output output;
  if (options->json && is_stream(options->json) == streams && output_open(&output, options->json)) {
    json_dumpf(report, output.stream, JSON_INDENT(2));
    fputc('\n', output.stream);
    output_commit(&output);
  }
  if (options->csv && is_stream(options->csv) == streams && output_open(&output, options->csv)) {
    print_csv(output.stream, json_object_get(report, options->command->table));
    output_commit(&output);
  }
}

void write_report(const Options *options, const json_t *report) {
  write_outputs(options, report, false); // first, since a stream's reader may never read
  const json_t *notes = json_object_get(report, "notes");
  for (size_t n = 0; n < json_array_size(notes); n++)
    fprintf(stderr, "sw4ck: note: %s\n", json_string_value(json_array_get(notes, n)));
  bool has_standard_output = !is_dash(options->json) && !is_dash(options->csv);
  if (options->command->show)
    options->command->show(options, report, has_standard_output);
  else if (has_standard_output)
    options->command->print(stdout, report);
  write_outputs(options, report, true);
}
