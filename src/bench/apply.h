// One application of the operator on this rank, halo exchange included, and its times.
#pragma once

#include "bench/run.h"

typedef struct {
  double total_ms;
  double halo_ms;                // what the exchange added to the total
  double boundary_ms, update_ms; // in wave mode
  double stage_ms[MOST_STAGES];
} Times;

// Marks cut the device's queue into intervals, and each is added to one of the times. The host
// waits for them only when it reads them.
typedef struct {
  Times times;
  double *totals[MARKS];
  int count;
} Timers;

void start_timers(Timers *timers);
void lap(Timers *timers, double *total);
Times read_timers(Timers *timers);

// `set_boundaries`, unless NULL, sets the boundary values of op->u once its halos are there.
void queue_operator(Timers *timers, const Run *run, Selection selection, const Operands *op,
                    void (*set_boundaries)(const Operands *op));

Times apply_operator(const Run *run, const Operands *op);

// Without an exchange; gives the time in ms.
double apply_locally(const Run *run, Selection selection, sw4ck_update update);

// Whether the stage is selected, and has planes on this grid.
bool stage_runs(Selection selection, const Operands *op, int stage);
