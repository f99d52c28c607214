// Fills a block from its recipe, and reads results out of one.
#pragma once

#include "problem/block.h"
#include <stdint.h>

enum { TABULATED_SINES = 4096 };

typedef struct {
  Recipe recipe;
  Block block;
  Span components;
  const double *sines; // sin(n / 1000) for n below TABULATED_SINES, or NULL
} FillArguments;

// Over stored_box(). Stretching factors are filled with the components that start at U.
DECLARE_PASS(fill_arrays, FillArguments)

// Over the points of lu to count. sum[c] is the sum of squares of component c; max holds the
// largest value and minus the smallest.
DECLARE_PASS(measure_lu, Block)

// sum[0] is a sum of small whole numbers that hash lu's bits and their global positions.
DECLARE_PASS(hash_lu, Block)

typedef struct {
  Operands op;
  Box box;
  double *to; // lu over the box: i fastest, then j, k and the component
} ExtractArguments;
DECLARE_PASS(extract_lu, ExtractArguments)

// SplitMix64's output function
POINTWISE uint64_t scramble(uint64_t z) {
  z *= 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

// In [0.5, 1.5)
POINTWISE double random_value(uint64_t seed, int stream, uint64_t offset) {
  return 0.5 +
         (double)(int64_t)(scramble(((seed * 16 + stream) << 40) + offset + 1) >> 11) * 0x1p-53;
}
