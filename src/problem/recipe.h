// A problem as a function of the global position, from which any part of its arrays can be made.
#pragma once

#include "problem/earth.h"

enum { GHOST_PLANES = 3 };

typedef enum {
  ELASTIC,
  SW4CK,
  RANDOM,
  NOISE, // for verification: like RANDOM, but of either sign where real values may be
} Fill;

typedef struct {
  Fill fill;
  Geometry geometry;
  double spacing; // of a Cartesian grid
  int points[3];
  bool closed[2], periodic;
  bool per_density; // J holds J times the density, so that the operator gives an acceleration
  unsigned long seed;
  Earth earth;
} Recipe;

// With periodic sides a halo repeats the far side of the grid.
POINTWISE int wrapped_index(const Recipe *recipe, int index, int direction) {
  int points = recipe->points[direction];
  if (!recipe->periodic) return index;
  return index < 0 ? index + points : index >= points ? index - points : index;
}

// Of a global point, in SW4's unpadded array.
POINTWISE long global_offset(const Recipe *recipe, int i, int j, int k) {
  return i + REACH +
         (recipe->points[0] + 2 * REACH) *
             (j + REACH + (long)(recipe->points[1] + 2 * REACH) * (k + GHOST_PLANES));
}
