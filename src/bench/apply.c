#include "bench/apply.h"

void start_timers(Timers *timers) {
  *timers = (Timers){0};
  device->mark(0);
}

void lap(Timers *timers, double *total) {
  timers->totals[timers->count] = total;
  device->mark(++timers->count);
}

Times read_timers(Timers *timers) {
  timers->times.total_ms = device->elapsed_ms(0, timers->count);
  for (int n = 0; n < timers->count; n++) *timers->totals[n] += device->elapsed_ms(n, n + 1);
  return timers->times;
}

bool stage_runs(Selection selection, const Operands *op, int stage) {
  return stage < selection.kernel->stage_count && selection.stages >> stage & 1 &&
         planes_of(op, selection.kernel->stages[stage].planes).count > 0;
}

static void launch_stages(Timers *timers, Selection selection, Application application,
                          void (*set_boundaries)(const Operands *op)) {
  if (set_boundaries) {
    set_boundaries(application.op);
    lap(timers, &timers->times.boundary_ms);
  }
  for (int stage = 0; stage < MOST_STAGES; stage++) {
    if (!stage_runs(selection, application.op, stage)) continue;
    device->launch(&selection.kernel->stages[stage], &application);
    lap(timers, &timers->times.stage_ms[stage]);
  }
}

double apply_locally(const Run *run, Selection selection, sw4ck_update update) {
  Timers timers;
  Operands op = run->block.op;
  op.update = update;
  start_timers(&timers);
  launch_stages(&timers, selection, (Application){.op = &op, .closures = run->closures}, NULL);
  return read_timers(&timers).total_ms;
}

// Leaves the tiles that need no halo under way, if the kernel can tell them, and gives the rest.
static Part exchange_halos(Timers *timers, const Run *run, Selection selection, const Operands *op,
                           void (*set_boundaries)(const Operands *op)) {
  double *u = (double *)op->u;
  halo_pack(run->halo, u);
  // A CPU must post its messages before it computes; a GPU must be given its work first.
  if (device->is_gpu)
    device->signal();
  else
    halo_send(run->halo);
  lap(timers, &timers->times.halo_ms);
  bool in_parts = selection.kernel->takes_parts;
  // Ghost values next to the halo come out wrong here, and are set again before they are read.
  Application inner = {.op = op,
                       .closures = run->closures,
                       .part = halo_part(run->halo, INNER_TILES),
                       .poll = halo_poll,
                       .poll_argument = run->halo};
  if (in_parts) launch_stages(timers, selection, inner, set_boundaries);
  if (device->is_gpu) {
    device->await_signal(); // the packing alone
    halo_send(run->halo);
  }
  return halo_part(run->halo, in_parts ? OUTER_TILES : ALL_TILES);
}

void queue_operator(Timers *timers, const Run *run, Selection selection, const Operands *op,
                    void (*set_boundaries)(const Operands *op)) {
  Application application = {.op = op, .closures = run->closures};
  if (halo_exists(run->halo)) {
    if (ranks.size > 1)
      application.part = exchange_halos(timers, run, selection, op, set_boundaries);
    halo_receive(run->halo, (double *)op->u);
    lap(timers, &timers->times.halo_ms);
  }
  launch_stages(timers, selection, application, set_boundaries);
  timers->times.halo_ms += halo_polling_ms(run->halo);
  timers->times.stage_ms[0] -= halo_polling_ms(run->halo);
}

Times apply_operator(const Run *run, const Operands *op) {
  Timers timers;
  start_timers(&timers);
  queue_operator(&timers, run, run->selection, op, NULL);
  return read_timers(&timers);
}
