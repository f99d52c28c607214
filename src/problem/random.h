// The random fill's numbers.
#pragma once

#include "base/portable.h"
#include <stdint.h>

// Each array's first stream. docs/operator.md fixes them, so a new array takes a new number.
enum {
  STREAM_U = 0,
  STREAM_MU = 3,
  STREAM_LAMBDA = 4,
  STREAM_METRIC = 5,
  STREAM_JACOBIAN = 9,
  STREAM_LU = 10,
  STREAM_STRETCH = 13, // along i; those along j and k follow
};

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

// In [-1, 1)
POINTWISE double signed_value(uint64_t seed, int stream, uint64_t offset) {
  return 2 * random_value(seed, stream, offset) - 2;
}
