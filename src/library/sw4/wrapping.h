// Defines a routine under the name that the linker's --wrap gives it, and declares SW4's own as
// own_NAME, which is NULL if SW4 has no such routine. cmake/Adapter.cmake lists the symbols.
#pragma once

#include "sw4_symbols.h"
#include "sw4ck.h"

#define OWN_ROUTINE(name, symbol, ...)                                                             \
  __attribute__((weak)) void own_##name(__VA_ARGS__) __asm__("__real_" symbol)

#define WRAPPED(name, symbol, ...)                                                                 \
  OWN_ROUTINE(name, symbol, __VA_ARGS__);                                                          \
  SW4CK_API void wrapped_##name(__VA_ARGS__) __asm__("__wrap_" symbol);                            \
  void wrapped_##name(__VA_ARGS__)

#define BOUNDS_PARAMETERS int ifirst, int ilast, int jfirst, int jlast, int kfirst, int klast
#define BOUNDS_ARGUMENTS ifirst, ilast, jfirst, jlast, kfirst, klast
#define STORED ((sw4ck_bounds){{ifirst, jfirst, kfirst}, {ilast, jlast, klast}})

static inline int points_along(sw4ck_bounds bounds, int direction) {
  return bounds.last[direction] - bounds.first[direction] + 1;
}
