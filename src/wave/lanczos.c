#include "wave/lanczos.h"
#include "wave/fields.h"
#include <stdlib.h>

// The chance of a wrong answer from spectrum_is_below().
#define RISK 1e-8

static Totals summed(Totals totals) {
  reduce_all(totals.sum, SUMS, SUM);
  return totals;
}

Lanczos start_lanczos(const Run *run) {
  const Operands *op = &run->block.op;
  Fields fields = fields_of(run);
  Lanczos l = {.run = run,
               .v = fields.u,
               .before = fields.ahead,
               .next = fields.acceleration,
               .norm_before = 1,
               .alpha = allocate(MOST_LANCZOS_STEPS, sizeof(double)),
               .beta = allocate(MOST_LANCZOS_STEPS + 1, sizeof(double))};
  set_pattern(run, l.v, SCATTERED, 0);
  set_pattern(run, l.before, STILL, 0);
  set_pattern(run, l.next, STILL, 0);
  CombineArguments square = {.op = *op, .result = l.v, .a = l.v, .b = l.v};
  l.norm = sqrt(summed(project_field(&square, moving_box(op))).sum[0]);
  return l;
}

void end_lanczos(Lanczos *l) {
  free(l->alpha);
  free(l->beta);
}

static void iterate(Lanczos *l) {
  const Operands *op = &l->run->block.op;
  Timers untimed;
  start_timers(&untimed);
  queue_wave_operator(&untimed, l->run, l->v, l->next);
  CombineArguments next = {.op = *op, .result = l->next, .a = l->v, .b = l->before};
  Totals products = summed(project_field(&next, moving_box(op)));
  double alpha = -products.sum[0] / (l->norm * l->norm), beta = l->beta[l->size];
  // (before, W v) must equal (v, W before), which is beta. Rounding goes with the size of W, for
  // which the largest alpha stands.
  double size_of_w = fabs(alpha);
  for (int n = 0; n < l->size; n++) size_of_w = fmax(size_of_w, fabs(l->alpha[n]));
  double mismatch = fabs((products.sum[1] / (l->norm * l->norm_before) - beta) / size_of_w);
  if (!(mismatch <= l->asymmetry)) l->asymmetry = mismatch;
  next.weights[0] = 1 / l->norm;
  next.weights[1] = alpha / l->norm;
  next.weights[2] = -beta / l->norm_before;
  l->norm_before = l->norm;
  l->norm = sqrt(summed(combine_fields(&next, moving_box(op))).sum[0]);
  l->alpha[l->size] = alpha;
  l->beta[++l->size] = l->norm;
  l->exhausted = !(l->norm > 1e-4 * l->alpha[0]);
  l->next = l->before;
  l->before = l->v;
  l->v = next.result;
}

bool continue_lanczos(Lanczos *l, int size) {
  while (l->size < size && !l->exhausted && agree()) iterate(l);
  return agree();
}

// The logarithm of p(x), where the newest vector is p(-W) times the first, both normalised. Minus
// infinity unless x is above the matrix's eigenvalues, which is when every pivot is positive.
static double log_growth(const Lanczos *l, double x) {
  double pivot = 1, sum = 0;
  for (int n = 0; n < l->size; n++) {
    pivot = x - l->alpha[n] - l->beta[n] * l->beta[n] / pivot;
    if (!(pivot > 0)) return -INFINITY;
    sum += log(pivot / l->beta[n + 1]);
  }
  return sum;
}

double largest_eigenvalue(const Lanczos *l) {
  double low = 0, high = 0;
  for (int n = 0; n < l->size; n++) high = fmax(high, l->alpha[n] + l->beta[n] + l->beta[n + 1]);
  for (int halving = 0; halving < 60; halving++) {
    double x = (low + high) / 2;
    if (log_growth(l, x) > -INFINITY)
      high = x;
    else
      low = x;
  }
  return high;
}

// An eigenvalue above the limit would leave the first vector a share of its eigenvector of under
// 1 / p(limit). A random vector's share is about one over the root of the number of unknowns.
bool spectrum_is_below(const Lanczos *l, double limit) {
  if (l->exhausted) return largest_eigenvalue(l) + l->beta[l->size] < limit;
  return log_growth(l, limit) > log(sqrt(3 * global_points(l->run)) / RISK);
}
