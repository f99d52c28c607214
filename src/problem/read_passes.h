// Reads results out of a block.
#pragma once

#include "problem/block.h"

// Over the points of lu to count. sum[c] is the sum of squares of component c; max holds the
// largest value and minus the smallest.
DECLARE_PASS(measure_lu, Operands)

// sum[0] is a sum of small whole numbers that hash lu's bits and their global positions.
DECLARE_PASS(hash_lu, Block)

typedef struct {
  const double *field;
  ptrdiff_t component;
  const ptrdiff_t *at; // of each point in the field; negative for one that is to read as zero
  double *to;          // three values each
} GatherArguments;

// Over (points, 1, 1). `at` and `to` are ON_HOST.
DECLARE_PASS(gather_points, GatherArguments)
