#include "bench/check.h"
#include "bench/apply.h"
#include "bench/cross_check.h"
#include "bench/judge.h"
#include "problem/read_passes.h"

#define NORM_TOLERANCE 1e-12

// The stored points that no other rank counts: halos only at the global grid's edges.
static Box counted_box(const Run *run) {
  Box box = stored_box(&run->block.op);
  for (int d = 0; d < 2; d++) {
    Span own = span_of(&run->split, ranks.rank, d);
    if (own.first > 0) {
      box.first[d] += REACH;
      box.count[d] -= REACH;
    }
    if (own.first + own.count < run->split.points[d]) box.count[d] -= REACH;
  }
  return box;
}

static Totals measure(const Run *run, Box box) {
  Totals totals = measure_lu(&run->block.op, box);
  reduce_all(totals.sum, SUMS, SUM);
  reduce_all(totals.max, MAXIMA, MAXIMUM);
  return totals;
}

static bool is_judging(const Run *run, const Verdict *verdict) {
  return run->settings->verify_points != NO_POINTS && holds_so_far(verdict);
}

static void apply_and_judge(const Run *run, const Recipe *recipe, sw4ck_update update,
                            Verdict *verdict) {
  Operands op = run->block.op;
  op.update = update;
  halo_poison(run->halo, (double *)op.u);
  apply_operator(run, &op);
  if (is_judging(run, verdict)) judge_points(run, recipe, update, verdict);
}

// Added to lu, L u can be too small to show its errors, so it is checked alone too.
static void assign_and_judge(const Run *run, const Recipe *recipe, Verdict *verdict) {
  if (run->selection.stages != ALL_STAGES) fill_block(&run->block, recipe, LU_FIELD);
  apply_and_judge(run, recipe, SW4CK_ASSIGN, verdict);
}

// A fill may have arrays that are equal, constant or zero, and so may its tables.
static void check_on_noise(Run *run, Verdict *verdict) {
  Recipe noise = run->recipe;
  noise.fill = NOISE;
  noise.seed += 1 << 20; // past the deck's seeds
  fill_block(&run->block, &noise, ALL_FIELDS);
  apply_and_judge(run, &noise, run->block.op.update, verdict);
  if (holds_so_far(verdict)) cross_check(run, &noise, verdict);
  if (!holds_so_far(verdict)) return;
  const ClosureTables own[] = {run->tables[TOP], run->tables[BOTTOM]};
  use_tables(run, (ClosureTables[]){noisy_tables(own[TOP], noise.seed),
                                    noisy_tables(own[BOTTOM], noise.seed + 1)});
  assign_and_judge(run, &noise, verdict);
  use_tables(run, own);
}

static void check_sum_squares(double sum_squares, double expected, Verdict *verdict) {
  if (!isfinite(sum_squares)) add_text(&verdict->failures, "lu holds NaN or infinity");
  verdict->sum_squares_error = (sum_squares - expected) / expected;
  if (fabs(sum_squares - expected) > NORM_TOLERANCE * expected)
    add_text(&verdict->failures, "the sum of squares is %.17g, not %.17g", sum_squares, expected);
}

bool check_operator(Run *run, Norms *norms, Verdict *verdict) {
  const Operands *op = &run->block.op;
  Box computed = box_of(op->nx, op->ny, op->nz);
  if (is_judging(run, verdict)) check_on_noise(run, verdict);

  fill_block(&run->block, &run->recipe, ALL_FIELDS);
  apply_and_judge(run, &run->recipe, op->update, verdict);
  Totals whole = measure(run, counted_box(run));
  *norms = (Norms){.sum_squares = whole.sum[0] + whole.sum[1] + whole.sum[2],
                   .min = -whole.max[1],
                   .max = whole.max[0],
                   .checksum = reduced(hash_lu(&run->block, computed).sum[0], SUM)};
  if (op->update != SW4CK_ASSIGN) assign_and_judge(run, &run->recipe, verdict);
  Totals alone = measure(run, computed);
  for (int c = 0; c < 3; c++)
    norms->l2_lu[c] = run->selection.stages == ALL_STAGES ? sqrt(alone.sum[c]) : NAN;
  check_sum_squares(norms->sum_squares, run->settings->verify_sum_squares, verdict);
  return agree();
}
