// The norms of one update and of L u alone, and the verdict on the kernel.
#pragma once

#include "bench/run.h"
#include "bench/verdict.h"

typedef struct {
  double sum_squares, min, max; // of the whole lu array, after one update
  double l2_lu[3];              // of L u alone; NaN if only some stages ran
  double checksum;
} Norms;

// Leaves the deck's fill in the arrays, but for lu.
bool check_operator(Run *run, Norms *norms, Verdict *verdict);

// Follows the applications that are timed. All its work lies between them, outside the timer.
typedef struct {
  bool is_on;
  Projection start;
  int applications, wrong;
} Watch;

Watch start_watch(const Run *run, const Verdict *verdict);
void before_application(const Run *run, const Watch *watch);
void after_application(const Run *run, Watch *watch, const Verdict *verdict);
void finish_watch(const Run *run, const Watch *watch, Verdict *verdict);
