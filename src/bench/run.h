// What the phases of a run work on: this rank's part of the problem, and the kernel. Each phase is
// collective, and gives the same answer on every rank.
#pragma once

#include "bench/machine.h"
#include "domain/halo.h"
#include "domain/ranks.h"
#include "problem/block.h"
#include "problem/tables.h"

// A kernel, and a bit for each of its stages that is to run.
typedef struct {
  const Kernel *kernel;
  unsigned stages;
} Selection;

enum { ALL_STAGES = (1 << MOST_STAGES) - 1 };

typedef struct {
  double device_bytes, host_bytes; // that this rank needs; all is on the host without a GPU
} Footprint;

typedef struct {
  const Deck *deck;
  const Settings *settings;
  const Machine *machine;
  Recipe recipe;
  Split split;
  Footprint footprint;
  Block block;
  ClosureTables tables[2];
  Closure closures[2];             // the same, as kernels read them
  ClosureTables *device_tables;    // the first, where kernels run
  struct ResidentTables *resident; // and on a GPU as its kernels read them
  Halo *halo;
  Selection selection;
} Run;

// Allocates the arrays, but does not fill them.
bool set_up_run(Run *run, const Deck *deck, const Machine *machine);
void end_run(Run *run);

void use_tables(Run *run, const ClosureTables tables[2]);

static inline double global_points(const Run *run) {
  return (double)run->recipe.points[0] * run->recipe.points[1] * run->recipe.points[2];
}
