#include "bench/cross_check.h"
#include "bench/apply.h"
#include "bench/judge.h"
#include "bench/leftover_passes.h"
#include "bench/lu_passes.h"
#include <stdlib.h>
#include <string.h>

static const Kernel *choose_witness(const Run *run) {
  const char *other = strcmp(run->selection.kernel->variant, "fused") == 0 ? "classic" : "fused";
  return sw4ck_default_kernel((Wanted){.on_gpu = device->is_gpu, .variant = other}, &run->block.op);
}

// The judge's tolerance, for the largest terms that noise can give.
static double allowed_leftover(const Run *run) {
  const Operands *op = &run->block.op;
  ReferenceProblem problem = reference_view(run, op, 0);
  double weight = 0, most = LARGEST_NOISE, metric = 2 * most * most + 3 * most;
  for (int k = 0; k < min_int(op->nz, CLOSURE_PLANES); k++)
    weight = fmax(weight,
                  fmax(reference_weight(&problem, k), reference_weight(&problem, op->nz - 1 - k)));
  if (op->geometry == CARTESIAN)
    return TOLERANCE * (weight * 27 * pow(most, 4) * op->over_cell_area + most);
  return TOLERANCE * weight * 3 * most * metric * metric * LARGEST_NOISE_INVERSE;
}

typedef struct {
  double count;
  int component, index[3];
} Leftovers;

static Leftovers find_on_this_rank(const Run *run, const Recipe *noise, sw4ck_update undone) {
  const Block *block = &run->block;
  Box stored = stored_box(&block->op);
  LeftoverArguments arguments = {
      *noise, block->op, {block->origin[0], block->origin[1]}, allowed_leftover(run)};
  arguments.op.update = undone;
  Totals totals = find_leftovers(&arguments, stored);
  Leftovers found = {.count = totals.sum[0]};
  if (found.count == 0) return found;
  long number = (long)totals.max[0];
  found.component = (int)(number % 3);
  number /= 3;
  for (int d = 0; d < 3; number /= stored.count[d++])
    found.index[d] =
        (int)(number % stored.count[d]) + stored.first[d] + (d < 2 ? block->origin[d] : 0);
  return found;
}

static void report_leftovers(Leftovers here, const char *first, const char *second,
                             Verdict *verdict) {
  Leftovers *each = gather_all(&here, sizeof here), last = {0};
  for (int rank = 0; rank < ranks.size; rank++) {
    verdict->wrong_values += each[rank].count;
    if (each[rank].count > 0) last = each[rank];
  }
  free(each);
  if (last.count > 0)
    fail_check(verdict,
               new_text("%s and %s disagree on %.0f value(s); the last is lu%d at i=%d j=%d k=%d",
                        first, second, verdict->wrong_values, last.component + 1, last.index[0] + 1,
                        last.index[1] + 1, last.index[2] + 1));
}

void cross_check(const Run *run, const Recipe *noise, Verdict *verdict) {
  Selection own = run->selection;
  sw4ck_update update = run->block.op.update;
  verdict->witness = choose_witness(run);
  if (!verdict->witness) fail(MACHINE_FAILED, "no other variant can run here, to check this one");
  if (!agree() || !verdict->witness) return;
  if (own.stages != ALL_STAGES) apply_locally(run, (Selection){own.kernel, ~own.stages}, update);
  // The witness gets its halos from the fill, so a wrong exchange cannot mislead both.
  if (halo_exists(run->halo)) fill_block(&run->block, noise, U_FIELD);
  apply_locally(run, (Selection){verdict->witness, ALL_STAGES},
                update == SW4CK_SUBTRACT ? SW4CK_ADD : SW4CK_SUBTRACT);
  report_leftovers(find_on_this_rank(run, noise, update), own.kernel->variant,
                   verdict->witness->variant, verdict);
}

void check_assignment(const Run *run, const Recipe *noise, Verdict *verdict) {
  const Operands *op = &run->block.op;
  if (op->update == SW4CK_ADD) scale_lu(&(ScaleArguments){*op, -1}, box_of(op->nx, op->ny, op->nz));
  apply_locally(run, run->selection, op->update);
  report_leftovers(find_on_this_rank(run, noise, SW4CK_ASSIGN), "assign",
                   op->update == SW4CK_ADD ? "add" : "subtract", verdict);
}
