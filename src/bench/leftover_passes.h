// Finds what is left in lu when one kernel has undone another's work.
#pragma once

#include "problem/block.h"

typedef struct {
  Recipe recipe;
  Operands op; // its update is the one that was undone
  int origin[2];
  double allowed;
} LeftoverArguments;

// Over stored_box(). sum[0] counts the values that are off by more than is allowed, or that have
// changed at all outside the computed points. max[0] is the last such value's number in the box,
// counting components first, then i, j and k.
DECLARE_PASS(find_leftovers, LeftoverArguments)
