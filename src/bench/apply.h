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
// waits for them only when it settles.
typedef struct {
  Times times;
  double *accounts[MARKS];
  int count;
} Ledger;

void open_ledger(Ledger *ledger);
void charge(Ledger *ledger, double *account);
Times settle_ledger(Ledger *ledger);

// `set_boundaries`, unless NULL, sets the boundary values of op->u once its halos are there.
void queue_operator(Ledger *ledger, const Run *run, const Operands *op,
                    void (*set_boundaries)(const Operands *op));

Times apply_operator(const Run *run, const Operands *op);

// Without an exchange; gives the time in ms.
double apply_locally(const Run *run, Selection selection, sw4ck_update update);

// Whether the stage is selected, and has planes on this grid.
bool stage_runs(Selection selection, const Operands *op, int stage);
