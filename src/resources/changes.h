// What differs between two builds' rows.
#pragma once

#include <jansson.h>

// A row for each figure that changed, and for each kernel that only one build has. `*matched` is
// the number of kernels that both have.
json_t *changes_in(const json_t *pairs, int *matched);

// Whether both know as much of the launch. Only a program's own table knows it all.
bool know_same_launch(const json_t *before, const json_t *after);

bool row_spills(const json_t *row);
bool uses_scratch(const json_t *row);
bool spills_or_uses_scratch(const json_t *row);
