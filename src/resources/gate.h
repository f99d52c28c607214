// The one rule of --check and --baseline: they pass only if every piece of GPU code was read, and
// every figure that they judge is known and good.
#pragma once

#include "base/texts.h"
#include <jansson.h>

enum { GATE_SPILLS = 1, GATE_SCRATCH = 2, GATE_OCCUPANCY = 4, GATE_ALL = 7 };

// From a list such as "spills,scratch"; all for NULL. Fails on any other word.
unsigned parse_gate(const char *list);

typedef struct {
  unsigned judged;
  bool checks;          // for --check
  const char *baseline; // its path, or NULL
  const json_t *rows;
  const json_t *pairs, *changes; // against the baseline
  const Texts *doubts;
} Gate;

// A sentence for each reason why it fails; none if it passes.
Texts failures_of(const Gate *gate);
