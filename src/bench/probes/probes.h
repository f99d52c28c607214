// The machine's ceilings.
#pragma once

#include "bench/machine.h"

typedef struct {
  const char *name, *form, *unit;
  double bytes, median_ms, rate; // NaN where they do not apply, or after a wrong result
  bool verified;
} ProbeResult;

typedef struct {
  ProbeResult *items; // to be freed
  int count;
} ProbeResults;

// Collective. Stops at the first failure.
void run_probes(const Settings *settings, const Machine *machine, ProbeResults *results);
