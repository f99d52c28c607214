#include "bench/check.h"
#include "bench/apply.h"
#include "bench/cross_check.h"
#include "bench/judge.h"
#include "bench/lu_passes.h"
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

// A kernel that assigns must write every computed point, and read none. Stages that are left out
// would leave theirs, so then lu stays as it is.
static void poison_lu(const Run *run) {
  const Operands *op = &run->block.op;
  if (run->selection.stages == ALL_STAGES)
    scale_lu(&(ScaleArguments){*op, NAN}, box_of(op->nx, op->ny, op->nz));
}

static Projection project(const Run *run) {
  Totals totals = project_lu(&run->block.op, stored_box(&run->block.op));
  return (Projection){totals.sum[0], sqrt(totals.sum[1])};
}

static void apply_and_judge(const Run *run, Check check, const Recipe *recipe, sw4ck_update update,
                            Verdict *verdict) {
  Operands op = run->block.op;
  op.update = update;
  verdict->check = check;
  halo_poison(run->halo, (double *)op.u);
  if (update == SW4CK_ASSIGN && is_judging(run, verdict)) poison_lu(run);
  apply_operator(run, &op);
  if (is_judging(run, verdict)) judge_points(run, recipe, update, verdict);
}

// Added to lu, L u can be too small to show its errors, so it is checked alone too.
static void assign_and_judge(const Run *run, Check check, const Recipe *recipe, Verdict *verdict) {
  if (run->selection.stages != ALL_STAGES) fill_block(&run->block, recipe, LU_FIELD);
  apply_and_judge(run, check, recipe, SW4CK_ASSIGN, verdict);
}

// A fill may have arrays that are equal, constant or zero, and so may its tables.
static void check_on_noise(Run *run, Verdict *verdict) {
  sw4ck_update update = run->block.op.update;
  Recipe noise = run->recipe;
  noise.fill = NOISE;
  noise.seed += 1 << 20; // past the deck's seeds
  fill_block(&run->block, &noise, ALL_FIELDS);
  apply_and_judge(run, NOISE_AT_SAMPLE, &noise, update, verdict);
  verdict->check = NOISE_EVERYWHERE;
  if (holds_so_far(verdict)) cross_check(run, &noise, verdict);
  if (!holds_so_far(verdict)) return;
  const ClosureTables own[] = {run->tables[TOP], run->tables[BOTTOM]};
  use_tables(run, (ClosureTables[]){noisy_tables(own[TOP], noise.seed, noise.seed),
                                    noisy_tables(own[BOTTOM], noise.seed + 1, noise.seed)});
  assign_and_judge(run, ASSIGN_AT_SAMPLE, &noise, verdict);
  verdict->check = ASSIGN_EVERYWHERE;
  // Where the deck assigns, the other variant has seen every point of that already.
  if (holds_so_far(verdict) && update != SW4CK_ASSIGN && run->selection.stages == ALL_STAGES)
    check_assignment(run, &noise, verdict);
  use_tables(run, own);
}

static void check_on_fill(const Run *run, Verdict *verdict) {
  sw4ck_update update = run->block.op.update;
  fill_block(&run->block, &run->recipe, ALL_FIELDS);
  bool adds = update != SW4CK_ASSIGN && is_judging(run, verdict);
  Projection before = adds ? project(run) : (Projection){0};
  apply_and_judge(run, FILL_AT_SAMPLE, &run->recipe, update, verdict);
  if (!is_judging(run, verdict)) return;
  Projection after = project(run);
  verdict->application = (Projection){after.sum - before.sum, after.norm + before.norm};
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
  check_on_fill(run, verdict);
  Totals whole = measure(run, counted_box(run));
  *norms = (Norms){.sum_squares = whole.sum[0] + whole.sum[1] + whole.sum[2],
                   .min = -whole.max[1],
                   .max = whole.max[0],
                   .checksum = reduced(hash_lu(&run->block, computed).sum[0], SUM)};
  if (op->update != SW4CK_ASSIGN) assign_and_judge(run, FILL_ASSIGNED, &run->recipe, verdict);
  Totals alone = measure(run, computed);
  if (is_judging(run, verdict) && !isfinite(alone.sum[0] + alone.sum[1] + alone.sum[2]))
    fail_check(verdict, new_text("L u holds NaN or infinity"));
  for (int c = 0; c < 3; c++)
    norms->l2_lu[c] = run->selection.stages == ALL_STAGES ? sqrt(alone.sum[c]) : NAN;
  check_sum_squares(norms->sum_squares, run->settings->verify_sum_squares, verdict);
  return agree();
}

Watch start_watch(const Run *run, const Verdict *verdict) {
  bool is_on = is_judging(run, verdict), adds = run->block.op.update != SW4CK_ASSIGN;
  return (Watch){.is_on = is_on, .start = is_on && adds ? project(run) : (Projection){0}};
}

// Whether lu is what it was at the start, plus so many verified applications. Rounding follows the
// terms of L u, and adds up over the points as a random walk does.
static bool has_applications(const Run *run, Projection start, int count, const Verdict *verdict) {
  const Operands *op = &run->block.op;
  Projection now = project(run);
  double terms = verdict->largest_terms * sqrt(3.0 * op->nx * op->ny * op->nz);
  double allowed = count * (TOLERANCE * terms +
                            NORM_TOLERANCE * (verdict->application.norm + start.norm + now.norm));
  return isfinite(now.sum) &&
         fabs(now.sum - start.sum - count * verdict->application.sum) <= allowed;
}

void before_application(const Run *run, const Watch *watch) {
  if (!watch->is_on || run->block.op.update != SW4CK_ASSIGN) return;
  poison_lu(run);
  device->wait();
}

// An assignment leaves no trace of the one before, so each is checked. Sums are checked at the end.
void after_application(const Run *run, Watch *watch, const Verdict *verdict) {
  watch->applications++;
  if (watch->is_on && run->block.op.update == SW4CK_ASSIGN)
    watch->wrong += !has_applications(run, watch->start, 1, verdict);
}

void finish_watch(const Run *run, const Watch *watch, Verdict *verdict) {
  if (!watch->is_on) return;
  bool is_wrong = run->block.op.update == SW4CK_ASSIGN
                      ? watch->wrong > 0
                      : !has_applications(run, watch->start, watch->applications, verdict);
  verdict->check = TIMED_APPLICATIONS;
  if (reduced(is_wrong, MAXIMUM) > 0)
    fail_check(verdict, new_text("not all of %d applications did what the verified one did",
                                 watch->applications));
}
