// sw4ck: read the command line, do the command, write its report.
#include "base/failure.h"
#include "base/files.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "device/device.h"
#include "domain/launcher.h"
#include "domain/ranks.h"
#include "report/build.h"
#include "report/sweep_rows.h"
#include "report/text.h"

static const Command commands[] = {
    {.name = "",
     .arguments = "DECK [--set SECTION.KEY=VALUE]... [--json FILE] [--csv FILE]",
     .help = "run the deck",
     .accepts = "sjc",
     .least_files = 1,
     .most_files = 1,
     .uses_mpi = true,
     .work = run_command,
     .print = print_run,
     .table = "summary"},
    {.name = "sweep",
     .arguments = "DECK [--vary SECTION.KEY=V1,V2,...]... [--set ...] [--json FILE] [--csv FILE]",
     .help = "one verified row a configuration",
     .accepts = "svjc",
     .least_files = 1,
     .most_files = 1,
     .uses_mpi = true,
     .work = sweep_command,
     .print = print_sweep,
     .table = "rows"},
    {.name = "resources",
     .arguments = "[FILE...] [--kernel PATTERN] [--arch NAME] [--where] [--annotate] [--table] "
                  "[--all] [--check] [--baseline FILE] [--gate LIST] [--warn] [--json FILE] "
                  "[--csv FILE]",
     .help = "registers and spills: this program's, or those of any binary, log or report",
     .accepts = "wjckbWCagtnA",
     .most_files = INT_MAX,
     .work = resources_command,
     .show = show_resources,
     .table = "resources"},
    {.name = "probe",
     .arguments = "[--set ...] [--json FILE] [--csv FILE]",
     .help = "the machine's ceilings; takes run.backend, device, repeats and warmup",
     .accepts = "sjc",
     .uses_mpi = true,
     .work = probe_command,
     .print = print_probes,
     .table = "probes"},
    {.name = "devices",
     .arguments = "[--json FILE] [--csv FILE]",
     .help = "back ends and devices found",
     .accepts = "jc",
     .work = devices_command,
     .print = print_devices,
     .table = "devices"},
    {0}};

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
  if (prints) check_report_files(options);
  json_t *report = agree() ? options->command->work(options) : NULL;
  if (report && prints) write_report(options, report);
  json_decref(report);
  agree();
  return prints;
}

int main(int argc, char **argv) {
  protect_outputs();
  Options options;
  bool prints = launched_rank() == 0;
  if (parse_options(&options, commands, argc, argv)) {
    if (!options.help && !options.version)
      prints = do_command(&options);
    else if (prints && options.help)
      print_help(stdout, commands);
    else if (prints)
      print_version();
  }
  Output output;
  if (output_open(&output, "-")) output_commit(&output);
  if (failure.code && prints) fprintf(stderr, "sw4ck: %s\n", failure.message);
  free_options(&options);
  ranks_stop();
  // A launcher may kill the task that prints as soon as another fails. MPI_Finalize holds the
  // others back; without MPI, they leave the failing to that task.
  return prints || ranks.started ? exit_code() : 0;
}
