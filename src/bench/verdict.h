// What a run's checks found.
#pragma once

#include "base/texts.h"
#include "kernels/registry.h"

typedef struct {
  Texts failures;
  double points;            // compared with the reference operator in each check, over all ranks
  double wrong_values;      // in the first check that found any
  double max_error;         // as a share of the size of the terms
  const Kernel *witness;    // the kernel that every point was compared with, or NULL
  double sum_squares_error; // relative; NaN if none was expected
} Verdict;

#define TOLERANCE 1e-14

static inline bool holds_so_far(const Verdict *verdict) { return verdict->failures.count == 0; }
