// Kernels down and builds across, for `sw4ck resources --table`.
#pragma once

#include <jansson.h>
#include <stdio.h>

// {"builds": [{file, arch}], "kernels": [{kernel, arch, cells}]}. A cell is the index of a row, or
// null. The architecture goes with the builds if each file has only one, and else with the kernels.
json_t *side_by_side(const json_t *rows);

void print_side_by_side(FILE *file, const json_t *table, const json_t *rows);
