// The closure tables of the fills, in SW4's order.
#pragma once

#include "stencil/operands.h"

typedef struct {
  double acof[CLOSURE_PLANES * CLOSURE_REACH * CLOSURE_REACH];
  double bope[CLOSURE_PLANES * CLOSURE_REACH];
  double ghcof[CLOSURE_PLANES];
} ClosureTables;

// SW4's own. Without a ghost point, its value is extrapolated from the first five planes.
ClosureTables real_tables(bool has_ghost_point);

// The dense ones of LLNL's benchmark.
ClosureTables counting_tables(void);

// With each entry scaled by its own random factor, so that zeros stay where they are. SW4's
// routines take one bope for both sides, so that has a seed of its own.
ClosureTables noisy_tables(ClosureTables tables, unsigned long seed, unsigned long bope_seed);

static inline sw4ck_closure view_of(const ClosureTables *tables) {
  return (sw4ck_closure){tables->acof, tables->bope, tables->ghcof};
}
