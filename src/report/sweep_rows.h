// A sweep's table, a row for each run.
#pragma once

#include "base/failure.h"
#include <jansson.h>
#include <stdio.h>

// Adds to a row what came of its run. The report is NULL if there was none.
void add_result(json_t *row, const json_t *report, const Failure *ending);

void rank_rows(json_t *rows);
void print_sweep(FILE *file, const json_t *report);

// A single run as such a row.
json_t *summary_of(const json_t *report, const Failure *ending);
