#include "bench/apply.h"
#include "bench/lu_passes.h"
#include "kernels/sw4_arguments.h"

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

static Sw4Arguments as_sw4_has_it(const Run *run, const Operands *op) {
  static int onesided[] = {0, 0, 0, 0, 1, 1};
  ptrdiff_t first = offset_of(op, REACH, REACH, GHOST_PLANES);
  ClosureTables *top = &run->device_tables[TOP], *bottom = &run->device_tables[BOTTOM];
  return (Sw4Arguments){.ifirst = 1 - REACH,
                        .ilast = op->nx + REACH,
                        .jfirst = 1 - REACH,
                        .jlast = op->ny + REACH,
                        .kfirst = 1 - GHOST_PLANES,
                        .klast = op->nz + GHOST_PLANES,
                        .u = (double *)op->u - first,
                        .mu = (double *)op->mu - first,
                        .lambda = (double *)op->lambda - first,
                        .met = (double *)op->metric - first,
                        .jac = (double *)op->jacobian - first,
                        .lu = op->lu - first,
                        .onesided = onesided,
                        .acof = top->acof,
                        .bope = top->bope,
                        .ghcof = top->ghcof,
                        .acof_no_gp = bottom->acof,
                        .ghcof_no_gp = bottom->ghcof,
                        .strx = (double *)op->sx - REACH,
                        .stry = (double *)op->sy - REACH,
                        .nk = op->nz,
                        .op = op->update == SW4CK_SUBTRACT ? '-' : '+'};
}

static void launch_stages(Timers *timers, const Run *run, Selection selection,
                          Application application, void (*set_boundaries)(const Operands *op)) {
  const Operands *op = application.op;
  Sw4Arguments sw4;
  application.closures = run->closures;
  application.resident = run->resident;
  if (selection.kernel->takes_sw4_arguments) {
    sw4 = as_sw4_has_it(run, op);
    application.sw4 = &sw4;
    // SW4's own assignment reads lu, or zeroes more of it than is computed.
    if (op->update == SW4CK_ASSIGN) zero_lu(op, box_of(op->nx, op->ny, op->nz));
  }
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
  launch_stages(&timers, run, selection, (Application){.op = &op}, NULL);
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
                       .part = halo_part(run->halo, INNER_TILES),
                       .poll = halo_poll,
                       .poll_argument = run->halo};
  if (in_parts) launch_stages(timers, run, selection, inner, set_boundaries);
  if (device->is_gpu) {
    device->await_signal(); // the packing alone
    halo_send(run->halo);
  }
  return halo_part(run->halo, in_parts ? OUTER_TILES : ALL_TILES);
}

void queue_operator(Timers *timers, const Run *run, Selection selection, const Operands *op,
                    void (*set_boundaries)(const Operands *op)) {
  Application application = {.op = op};
  if (halo_exists(run->halo)) {
    if (ranks.size > 1)
      application.part = exchange_halos(timers, run, selection, op, set_boundaries);
    halo_receive(run->halo, (double *)op->u);
    lap(timers, &timers->times.halo_ms);
  }
  launch_stages(timers, run, selection, application, set_boundaries);
  timers->times.halo_ms += halo_polling_ms(run->halo);
  timers->times.stage_ms[0] -= halo_polling_ms(run->halo);
}

Times apply_operator(const Run *run, const Operands *op) {
  Timers timers;
  start_timers(&timers);
  queue_operator(&timers, run, run->selection, op, NULL);
  return read_timers(&timers);
}
