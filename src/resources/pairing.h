// Which kernel of one build is which of another.
#pragma once

#include <jansson.h>

// Pairs [before, after] in the order of `after`, and then the rows that only `before` has. A row
// that only one build has stands with null.
json_t *pair_rows(const json_t *before, const json_t *after, bool with_arch);

// Joins more of the pairs: kernels that launch the same lambda with the same types, whatever
// template does that. That is near enough for a study of branches, though not for a gate.
void pair_by_lambda(json_t *pairs, bool with_arch);

// A compiler's log may not. A function's architecture does not count.
bool all_name_their_arch(const json_t *rows);

// Without features such as :xnack-, which do not make another architecture; to be freed.
char *chip_of(const json_t *row);

static inline json_t *side_of(const json_t *pair, int side) {
  json_t *row = json_array_get(pair, side);
  return json_is_null(row) ? NULL : row;
}

enum { BEFORE, AFTER };
