#include "bench/apply.h"

// Marks cut the device's queue into intervals, and each is added to one of the times.
typedef struct {
  Times times;
  double *accounts[MARKS];
  int count;
} Ledger;

static void charge(Ledger *ledger, double *account) {
  ledger->accounts[ledger->count] = account;
  device->mark(++ledger->count);
}

static Times settle_ledger(Ledger *ledger) {
  ledger->times.total_ms = device->elapsed_ms(0, ledger->count);
  for (int n = 0; n < ledger->count; n++) *ledger->accounts[n] += device->elapsed_ms(n, n + 1);
  return ledger->times;
}

bool stage_runs(Selection selection, const Operands *op, int stage) {
  return stage < selection.kernel->stage_count && selection.stages >> stage & 1 &&
         planes_of(op, selection.kernel->stages[stage].planes).count > 0;
}

static void launch_stages(Ledger *ledger, Selection selection, Application application,
                          void (*set_boundaries)(const Operands *op)) {
  if (set_boundaries) {
    set_boundaries(application.op);
    charge(ledger, &ledger->times.boundary_ms);
  }
  for (int stage = 0; stage < MOST_STAGES; stage++) {
    if (!stage_runs(selection, application.op, stage)) continue;
    device->launch(&selection.kernel->stages[stage], &application);
    charge(ledger, &ledger->times.stage_ms[stage]);
  }
}

double apply_locally(const Run *run, Selection selection, sw4ck_update update) {
  Ledger ledger = {0};
  Operands op = run->block.op;
  op.update = update;
  device->mark(0);
  launch_stages(&ledger, selection, (Application){.op = &op, .closures = run->closures}, NULL);
  return settle_ledger(&ledger).total_ms;
}

Times apply_operator(const Run *run, const Operands *op,
                     void (*set_boundaries)(const Operands *op)) {
  Ledger ledger = {0};
  Application application = {.op = op, .closures = run->closures};
  double *u = (double *)op->u, *halo_ms = &ledger.times.halo_ms;
  device->mark(0);
  if (halo_exists(run->halo)) {
    halo_pack(run->halo, u);
    // A CPU must post its messages before it computes; a GPU must be given its work first.
    if (device->is_gpu)
      device->signal();
    else
      halo_send(run->halo);
    charge(&ledger, halo_ms);
    if (ranks.size > 1 && run->selection.kernel->takes_parts) {
      // Ghost values next to the halo come out wrong here, and are set again before they are read.
      Application inner = {.op = op,
                           .closures = run->closures,
                           .part = halo_part(run->halo, INNER_TILES),
                           .poll = halo_poll,
                           .poll_argument = run->halo};
      launch_stages(&ledger, run->selection, inner, set_boundaries);
      application.part = halo_part(run->halo, OUTER_TILES);
    }
    if (device->is_gpu) {
      device->await_signal(); // the packing alone
      halo_send(run->halo);
    }
    halo_receive(run->halo, u);
    charge(&ledger, halo_ms);
  }
  launch_stages(&ledger, run->selection, application, set_boundaries);
  Times times = settle_ledger(&ledger);
  times.halo_ms += halo_polling_ms(run->halo);
  times.stage_ms[0] -= halo_polling_ms(run->halo);
  return times;
}
