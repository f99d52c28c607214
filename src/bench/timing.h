// Times the operator, and the stream pass that is its floor.
#pragma once

#include "bench/run.h"
#include "bench/spread.h"
#include "bench/verdict.h"

// In ms. But for over_ranks, each repeat counts its slowest rank.
typedef struct {
  Spread total;
  Spread over_ranks; // of the ranks' own medians
  double halo;       // NaN without an exchange
  double stream;
  double stages[MOST_STAGES];
} Timing;

bool time_operator(const Run *run, Timing *timing, Verdict *verdict);
