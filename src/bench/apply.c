#include "bench/apply.h"
#include "wave/wave_passes.h"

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

bool kernel_runs(const Variant *variant, const Operands *op, int kernel) {
  if (!variant->classic) return kernel == 0;
  return (variant->only < 0 || variant->only == kernel) && classic_planes(op, kernel).count > 0;
}

static void launch_kernels(Ledger *ledger, const Variant *variant, Application application,
                           bool boundaries) {
  const Operands *op = application.op;
  if (boundaries) {
    Box plane = stored_box(op);
    plane.first[2] = 0;
    plane.count[2] = 1;
    set_boundaries(op, plane);
    charge(ledger, &ledger->times.boundary_ms);
  }
  for (int kernel = 0; kernel < CLASSIC_KERNELS; kernel++) {
    if (!kernel_runs(variant, op, kernel)) continue;
    device->launch(variant, kernel, &application);
    charge(ledger, &ledger->times.kernel_ms[kernel]);
  }
}

double apply_locally(const Run *run, const Variant *variant) {
  Ledger ledger = {0};
  device->mark(0);
  launch_kernels(&ledger, variant, (Application){.op = &run->block.op, .closures = run->closures},
                 false);
  return settle_ledger(&ledger).total_ms;
}

Times apply_operator(Run *run, const Operands *op, bool boundaries) {
  Ledger ledger = {0};
  Application application = {.op = op, .closures = run->closures};
  double *u = (double *)op->u, *halo_ms = &ledger.times.halo_ms;
  device->mark(0);
  if (halo_exists(run->halo)) {
    halo_pack(run->halo, u);
    // A CPU must post its messages before it computes; a GPU must be given its work first.
    if (!device->is_gpu) halo_send(run->halo);
    charge(&ledger, halo_ms);
    if (ranks.size > 1 && !run->variant.classic) {
      // Ghost values next to the halo come out wrong here, and are set again before they are read.
      Application inner = {op,   run->closures, halo_part(run->halo, INNER_TILES),
                           NULL, halo_poll,     run->halo};
      launch_kernels(&ledger, &run->variant, inner, boundaries);
      application.part = halo_part(run->halo, OUTER_TILES);
    }
    if (device->is_gpu) {
      device->elapsed_ms(0, 1); // waits for the packing alone
      halo_send(run->halo);
    }
    halo_receive(run->halo, u);
    charge(&ledger, halo_ms);
  }
  launch_kernels(&ledger, &run->variant, application, boundaries);
  Times times = settle_ledger(&ledger);
  times.halo_ms += halo_polling_ms(run->halo);
  times.kernel_ms[0] -= halo_polling_ms(run->halo);
  return times;
}
