// The form of all SW4's pointwise updates, for fields of three components:
//   result = scale (sum of weight field) + push (lu + force) / density
#pragma once

#include <stddef.h>

enum { MOST_TERMS = 4 };

typedef struct {
  double weight;
  const double *field; // NULL after the last term; it may be the result
} Term;

typedef struct {
  ptrdiff_t points; // of one component
  double *result;
  double scale, push;
  Term terms[MOST_TERMS];
  const double *lu, *force, *density; // all NULL if there is no push
} Combination;
