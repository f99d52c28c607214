// One run of a deck. Each phase is collective, gives the same answer on every rank, and adds its
// part to the report.
#pragma once

#include "base/failure.h"
#include "deck/deck.h"
#include "domain/halo.h"
#include "domain/ranks.h"
#include "problem/block.h"

typedef struct {
  Deck deck;
  json_t *report, *notes;
  DeviceInfo info;
  int device_sharers; // ranks that use this one's memory
  Recipe recipe;
  Split split;
  Block block;
  Closure closures[2];
  Halo *halo;
  Variant variant;
  bool verified; // no check has failed so far
} Run;

// The report, or NULL if a failure left none. A failed check leaves both a report and a failure.
json_t *run_deck(const Deck *deck);

bool choose_machine(Run *run); // machine.c
bool set_up_problem(Run *run); // setup.c
bool choose_kernels(Run *run); // tune.c
bool check_operator(Run *run); // check.c
bool time_operator(Run *run);  // timing.c
bool propagate_wave(Run *run); // wave.c

// Notes why a check failed, in the report.
void fail_check(Run *run, json_t *reason);

static inline double global_points(const Run *run) {
  return (double)run->recipe.points[0] * run->recipe.points[1] * run->recipe.points[2];
}
