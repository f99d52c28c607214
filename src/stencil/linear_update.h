// The form of all SW4's pointwise updates, for fields of three components:
//   result = scale (sum of weight field) + force_scale (lu + force) / density
#pragma once

#include "stencil/real.h"
#include <stddef.h>

enum { MOST_TERMS = 4 };

typedef struct {
  double weight;
  const double *field; // NULL after the last term; it may be the result
} Term;

typedef struct LinearUpdate {
  ptrdiff_t points; // of one component
  double *result;
  double scale, force_scale;
  Term terms[MOST_TERMS];
  const double *lu, *force, *density; // all NULL if there is no such term
} LinearUpdate;

POINTWISE real combined(const LinearUpdate *c, int component, ptrdiff_t point) {
  ptrdiff_t at = component * c->points + point;
  real sum = c->terms[0].weight * load(c->terms[0].field + at);
  UNROLL
  for (int n = 1; n < MOST_TERMS; n++)
    if (c->terms[n].field) sum = mad(c->terms[n].weight, load(c->terms[n].field + at), sum);
  sum *= c->scale;
  if (!c->density) return sum;
  return mad(c->force_scale / load(c->density + point), load(c->lu + at) + load(c->force + at),
             sum);
}
