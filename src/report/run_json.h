// What a run chose and found, and its report.
#pragma once

#include "bench/check.h"
#include "bench/timing.h"
#include "bench/tune.h"
#include "wave/wave.h"

typedef struct {
  Texts notes;
  Machine machine;
  Trials trials;
  Norms norms;
  Verdict verdict;
  Timing timing;
  bool has_wave;
  WaveResult wave;
} Outcome;

json_t *run_as_json(const Run *run, const Outcome *outcome);

// Adds the back end, build, machine and mapping.
void add_machine(json_t *report, const Machine *machine);
