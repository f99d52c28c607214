// sw4ck: read the command line, do the command, write its report.
#include "base/files.h"
#include "bench/run.h"
#include "cli/commands.h"
#include "domain/launcher.h"
#include "report/devices.h"
#include "report/json.h"
#include "report/table.h"
#include "report/text.h"
#include <stdlib.h>
#include <string.h>

static json_t *run_command(const Options *options) {
  Deck deck;
  char *text;
  json_t *report = NULL;
  if (load_deck(options, &deck, &text)) {
    if (options->json && same_file(options->json, deck.settings.output_seismograms))
      deck_fail(&deck, KEY_output_seismograms, "and --json name the same file");
    if (agree()) report = run_deck(&deck);
  }
  free(text);
  return report;
}

static json_t *devices_command(const Options *options) {
  (void)options;
  return devices_report();
}

static const Command commands[] = {
    {"", "DECK [--set SECTION.KEY=VALUE]... [--json FILE]", "run the deck", "sj", 1, 1, true,
     run_command, print_run, NULL},
    {"sweep", "DECK [--vary SECTION.KEY=V1,V2,...]... [--set ...] [--json FILE] [--csv FILE]",
     "one verified row a configuration", "svjc", 1, 1, true, sweep_command, print_sweep, "rows"},
    {"resources", "[FILE...] [--warn] [--json FILE] [--csv FILE]",
     "registers and spills: this binary's, or those in compiler output", "wjc", 0, INT_MAX, false,
     resources_command, print_resources, "resources"},
    {"probe", "[--set ...] [--json FILE] [--csv FILE]",
     "the machine's ceilings; takes run.backend, device, repeats and warmup", "sjc", 0, 0, true,
     probe_command, print_probes, "probes"},
    {"devices", "[--json FILE] [--csv FILE]", "back ends and devices found", "jc", 0, 0, false,
     devices_command, print_devices, "devices"},
    {0}};

static bool is_stdout(const char *path) { return path && strcmp(path, "-") == 0; }

static void write_report(const Options *options, const json_t *report) {
  const json_t *notes = json_object_get(report, "notes");
  for (size_t n = 0; n < json_array_size(notes); n++)
    fprintf(stderr, "sw4ck: note: %s\n", json_string_value(json_array_get(notes, n)));
  Output output;
  if (options->warn)
    warn_of_spills(stderr, report);
  else if (!is_stdout(options->json) && !is_stdout(options->csv))
    options->command->print(stdout, report);
  if (options->json && output_open(&output, options->json)) {
    json_dumpf(report, output.stream, JSON_INDENT(2));
    fputc('\n', output.stream);
    output_commit(&output);
  }
  if (options->csv && output_open(&output, options->csv)) {
    print_csv(output.stream, json_object_get(report, options->command->table));
    output_commit(&output);
  }
}

static void print_version(void) {
  json_t *build = build_as_json();
  printf("sw4ck %s (%s) %s\n", text_in(build, "version"),
         gpu_device() ? gpu_device()->backend : "cpu", text_in(build, "commit"));
  json_decref(build);
}

// Gives whether this process is the one that prints.
static bool do_command(const Options *options) {
  if (options->command->uses_mpi && !ranks_start()) return launched_rank() == 0;
  bool prints = (options->command->uses_mpi ? ranks.rank : launched_rank()) == 0;
  if (prints && options->json) output_possible(options->json);
  if (prints && options->csv) output_possible(options->csv);
  json_t *report = agree() ? options->command->work(options) : NULL;
  if (report && prints) write_report(options, report);
  json_decref(report);
  agree();
  return prints;
}

int main(int argc, char **argv) {
  Options options;
  bool prints = launched_rank() == 0;
  if (parse_options(&options, commands, argc, argv)) {
    if (!options.help && !options.version)
      prints = do_command(&options);
    else if (prints)
      options.help ? print_help(stdout, commands) : print_version();
  }
  Output output;
  if (output_open(&output, "-")) output_commit(&output);
  if (failure.code && prints) fprintf(stderr, "sw4ck: %s\n", failure.message);
  free_options(&options);
  ranks_stop();
  // A launcher may kill the task that prints as soon as another fails. MPI_Finalize holds the
  // others back; without MPI, they leave the failing to that task.
  return prints || end_other_ranks ? failure.code : 0;
}
