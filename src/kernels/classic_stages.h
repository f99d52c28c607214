// The classic variant's stages, which are SW4CK's five kernels, on either back end.
#pragma once

#include "kernels/registry.h"

// X(name, planes, component of lu, what else the caller passes)
#define CLASSIC_STAGES(X, ...)                                                                     \
  X(k1, TOP_PLANES, ALL_COMPONENTS, __VA_ARGS__)                                                   \
  X(k2, CENTRED_PLANES, 0, __VA_ARGS__)                                                            \
  X(k3, CENTRED_PLANES, 1, __VA_ARGS__)                                                            \
  X(k4, CENTRED_PLANES, 2, __VA_ARGS__)                                                            \
  X(k5, BOTTOM_PLANES, ALL_COMPONENTS, __VA_ARGS__)

// The three centred stages together, and a closure stage. A test counts these in the formulas.
enum { CLASSIC_CENTRED_OPERATIONS = 1961, CLASSIC_CLOSURE_OPERATIONS = 2160 };
