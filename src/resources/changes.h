// What differs between two builds' rows, and what a gate makes of rows.
#pragma once

#include <jansson.h>

// A row for each figure that changed, and for each kernel that only one build has. `*matched` is
// the number of kernels that both have.
json_t *changes_between(const json_t *baseline, const json_t *rows, int *matched);

bool row_spills(const json_t *row);
bool spills_or_uses_scratch(const json_t *row);
