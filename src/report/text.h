#pragma once

#include <jansson.h>
#include <stdio.h>

// A run's report for people, with the lines that scripts for LLNL's SW4CK search for.
void print_run(FILE *file, const json_t *report);

// The line that names the back end, its device and the ranks.
void print_machine(FILE *file, const json_t *report);
