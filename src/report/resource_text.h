// The report of `sw4ck resources` as text.
#pragma once

#include <jansson.h>
#include <stdio.h>

// Helpers are this program's kernels that are not the stencil's. One that spills is never hidden.
void print_resources(FILE *file, const json_t *report, bool hides_helpers);
void warn_of_spills(FILE *file, const json_t *report);
