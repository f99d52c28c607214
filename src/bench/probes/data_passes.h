// The probes' data: whole numbers that differ from place to place, so that every result is exact
// and a wrong index shows.
#pragma once

#include "device/pass.h"
#include <stdint.h>

enum { PROBE_ROW = 1 << 16 };

typedef struct {
  double *values;
  ptrdiff_t count;
  int array; // 0 for x, 1 for y
} ProbeData;

// Over (PROBE_ROW, rows, 1).
DECLARE_PASS(fill_probe_data, ProbeData)

// From 1 to 2^20; those of x include one that is larger, in the last place.
POINTWISE double probe_value(int array, ptrdiff_t n, ptrdiff_t count) {
  if (array == 0 && n == count - 1) return (1 << 20) + 1;
  uint32_t mixed = ((uint32_t)n + 1 + array * 77777) * 2654435761U;
  return 1 + (int)((mixed ^ mixed >> 15) * 2246822519U >> 12);
}
