// The report of `sw4ck resources` as text.
#pragma once

#include <jansson.h>
#include <stdio.h>

void print_resources(FILE *file, const json_t *report);
void warn_of_spills(FILE *file, const json_t *report);
