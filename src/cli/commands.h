// The commands that have a file of their own.
#pragma once

#include "cli/options.h"

json_t *sweep_command(const Options *options);
void print_sweep(FILE *file, const json_t *report);

json_t *probe_command(const Options *options);
void print_probes(FILE *file, const json_t *report);

json_t *resources_command(const Options *options);
void print_resources(FILE *file, const json_t *report);
void warn_of_spills(FILE *file, const json_t *report);
