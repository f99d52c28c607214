// Repeated measurements.
#pragma once

#include <stdlib.h>

typedef struct {
  double min, median, max;
} Spread;

static inline int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Sorts the values.
static inline Spread spread_of(double *values, int count) {
  qsort(values, count, sizeof *values, ascending);
  return (Spread){values[0], (values[(count - 1) / 2] + values[count / 2]) / 2, values[count - 1]};
}
