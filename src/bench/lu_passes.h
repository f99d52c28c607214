// Passes over the computed points of lu.
#pragma once

#include "device/pass.h"

typedef struct {
  Operands op;
  double factor;
} ScaleArguments;

DECLARE_PASS(scale_lu, ScaleArguments)
DECLARE_PASS(zero_lu, Operands)

// sum[0] is a sum of lu's values with signs that look random, which is linear in lu and which an
// error anywhere changes. sum[1] is the sum of their squares.
DECLARE_PASS(project_lu, Operands)
