// Chooses the kernel: the CPU's default, or the fastest on this GPU of those that the deck allows.
#pragma once

#include "bench/run.h"

typedef struct {
  const Kernel *kernel;
  double ms;
} Trial;

typedef struct {
  Trial *items; // to be freed; none if there was no choice
  int count;
} Trials;

bool choose_kernel(Run *run, Trials *trials);
