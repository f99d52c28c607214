// The classic variant's stages, which are SW4CK's five kernels, on either back end.
#pragma once

#include "kernels/registry.h"

// X(name, planes, component of lu, whatever else the caller passes)
#define CLASSIC_STAGES(X, more)                                                                    \
  X(k1, TOP_PLANES, ALL_COMPONENTS, more)                                                          \
  X(k2, CENTRED_PLANES, 0, more)                                                                   \
  X(k3, CENTRED_PLANES, 1, more)                                                                   \
  X(k4, CENTRED_PLANES, 2, more)                                                                   \
  X(k5, BOTTOM_PLANES, ALL_COMPONENTS, more)

// The three centred stages together, and a closure stage. A test counts these in the formulas.
enum { CLASSIC_CENTRED_OPERATIONS = 1961, CLASSIC_CLOSURE_OPERATIONS = 2160 };
