// The commands, each of which has a file of its own. Each gives its report, or NULL.
#pragma once

#include "cli/options.h"

json_t *run_command(const Options *options);
json_t *sweep_command(const Options *options);

json_t *probe_command(const Options *options);
void print_probes(FILE *file, const json_t *report);

json_t *devices_command(const Options *options);
void print_devices(FILE *file, const json_t *report);

json_t *resources_command(const Options *options);
void show_resources(const Options *options, const json_t *report, bool has_standard_output);
