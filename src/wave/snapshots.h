// A series of snapshots: NAME.pvd lists a NAME_STEP.pvts for each, and that a NAME_STEP_rRANK.vts
// for each rank.
#pragma once

#include "bench/run.h"

typedef struct {
  Texts indices;
  double *times;
} Series;

// Both are collective.
void write_snapshot(Series *series, const Run *run, double *field, int step, double time);
void close_series(Series *series, const Run *run);

// To be freed.
char *series_file(const char *name);

// Whether this rank could write its files of a series of that name.
bool series_possible(const char *name);

bool belongs_to_series(const char *name, const char *path);
