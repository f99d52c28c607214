// Seismograms: the displacement at a few grid points, as CSV.
#pragma once

#include "base/files.h"
#include "bench/run.h"
#include "problem/read_passes.h"

typedef struct {
  GatherArguments gather;
  int count;
  Output output;
} Receivers;

// Writes the x, y and z of the points that they take to `places`.
void open_receivers(Receivers *receivers, const Run *run, double places[][3]);
void record_receivers(Receivers *receivers, const double *field, double time);
void close_receivers(Receivers *receivers, bool keep);
