// Passes over lu that the verdict needs.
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

typedef struct {
  Operands op;
  double factor;
} ScaleArguments;

DECLARE_PASS(scale_lu, ScaleArguments)

// sum[0] is a sum of lu's values with signs that look random, which is linear in lu and which an
// error anywhere changes. sum[1] is the sum of their squares.
DECLARE_PASS(project_lu, Operands)
