// What a run's checks found.
#pragma once

#include "base/texts.h"
#include "kernels/registry.h"

// In the order in which they run; docs/report.md describes them.
typedef enum {
  NOISE_AT_SAMPLE = 1,
  NOISE_EVERYWHERE,
  ASSIGN_AT_SAMPLE,
  ASSIGN_EVERYWHERE,
  FILL_AT_SAMPLE,
  FILL_ASSIGNED,
  TIMED_APPLICATIONS,
} Check;

// Of this rank's lu, or of a change in it: a signed sum of the values, and their 2-norm.
typedef struct {
  double sum, norm;
} Projection;

typedef struct {
  Texts failures;
  Check check;              // that is running
  double largest_terms;     // that this rank's sample had in the last check with the reference
  Projection application;   // what one verified application adds to lu, or assigns to it
  double points;            // compared with the reference operator in each check, over all ranks
  double wrong_values;      // in the first check that found any
  double max_error;         // as a share of the size of the terms
  const Kernel *witness;    // the kernel that every point was compared with, or NULL
  double sum_squares_error; // relative; NaN if none was expected
} Verdict;

#define TOLERANCE 1e-14

static inline bool holds_so_far(const Verdict *verdict) { return verdict->failures.count == 0; }

// Adds a failure of the running check. Takes over the text.
void fail_check(Verdict *verdict, char *text);
