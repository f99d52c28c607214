// For loops in which no vector passes the end of a row, so that a row must hold a whole one.
#pragma once

#include "stencil/point.h"

// Where the vector for the points from i on starts: the last of a row overlaps the one before it.
POINTWISE int vector_start(int i, int nx) { return min_int(i, nx - LANES); }

// Drops the lanes of that vector that come before i.
POINTWISE Vec lanes_from(Vec v, int i, int nx) {
  if (vector_start(i, nx) == i) return v;
  double values[4 * LANES] = {0};
  store_vec(values, LANES, v);
  return load_vec(values + (i - vector_start(i, nx)), LANES);
}
