// The norms of one update and of L u alone, and the verdict on both.
#include "bench/apply.h"
#include "bench/verify.h"
#include "problem/fill_passes.h"
#include "report/json.h"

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
  Totals totals = measure_lu(&run->block, box);
  reduce_all(totals.sum, SUMS, SUM);
  reduce_all(totals.max, MAXIMA, MAXIMUM);
  return totals;
}

static void apply_and_verify(Run *run, sw4ck_update update, Comparison *worst) {
  Operands op = run->block.op;
  op.update = update;
  halo_poison(run->halo, component_of(&run->block, U));
  apply_operator(run, &op, false);
  if (run->deck.settings.verify_points == NO_POINTS || !run->verified) return;
  Comparison found = verify_points(run, update);
  *worst = (Comparison){found.points, found.wrong, fmax(worst->max_error, found.max_error)};
}

static void check_sum_squares(Run *run, double sum_squares, json_t *verify) {
  double expected = run->deck.settings.verify_sum_squares;
  if (!isfinite(sum_squares)) fail_check(run, json_string("lu holds NaN or infinity"));
  if (isnan(expected)) return;
  put(verify, "expected_sum_squares", number(expected));
  put(verify, "sum_squares_error", number((sum_squares - expected) / expected));
  if (fabs(sum_squares - expected) > NORM_TOLERANCE * expected)
    fail_check(run, json_sprintf("the sum of squares is %.17g, not %.17g", sum_squares, expected));
}

bool check_operator(Run *run) {
  const Operands *op = &run->block.op;
  Box computed = box_of(op->nx, op->ny, op->nz);
  json_t *verify = json_pack("{sn s[]}", "passed", "failures");
  put(run->report, "verify", verify);
  Comparison worst = {0};

  apply_and_verify(run, op->update, &worst);
  Totals whole = measure(run, counted_box(run));
  double checksum = reduced(hash_lu(&run->block, computed).sum[0], SUM);
  double sum_squares = whole.sum[0] + whole.sum[1] + whole.sum[2];
  // Added to lu, L u can be too small to show its errors, so it is checked alone too.
  if (op->update != SW4CK_ASSIGN) {
    if (run->variant.only >= 0) fill_block(&run->recipe, &run->block, (Span){LU, 3}, device);
    apply_and_verify(run, SW4CK_ASSIGN, &worst);
  }
  Totals alone = measure(run, computed);
  check_sum_squares(run, sum_squares, verify);

  json_t *l2 = run->variant.only >= 0
                   ? json_null()
                   : json_pack("[ooo]", number(sqrt(alone.sum[0])), number(sqrt(alone.sum[1])),
                               number(sqrt(alone.sum[2])));
  put(run->report, "norms",
      json_pack("{so so so so sI}", "sum_squares", number(sum_squares), "min",
                number(-whole.max[1]), "max", number(whole.max[0]), "l2_lu", l2, "checksum",
                (json_int_t)checksum));
  if (worst.points > 0) {
    put(verify, "points", json_integer((json_int_t)worst.points));
    put(verify, "wrong_values", json_integer((json_int_t)worst.wrong));
    put(verify, "max_error", number(worst.max_error));
  }
  return true;
}
