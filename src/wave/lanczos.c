// The largest eigenvalue of -W, by Lanczos iteration on the device.
#include "wave/wave.h"
#include <stdlib.h>

// Of the symmetric tridiagonal matrix with diagonal alpha and off-diagonal beta[1..]. It is below
// x just if every pivot of x less the matrix is positive.
static double largest_eigenvalue(const double *alpha, const double *beta, int size) {
  double low = 0, high = 0;
  for (int n = 0; n < size; n++) high = fmax(high, alpha[n] + beta[n] + beta[n + 1]);
  for (int halving = 0; halving < 60; halving++) {
    double x = (low + high) / 2, pivot = 1;
    for (int n = 0; n < size && pivot > 0; n++) pivot = x - alpha[n] - beta[n] * beta[n] / pivot;
    *(pivot > 0 ? &high : &low) = x;
  }
  return high;
}

static Totals summed(Totals totals) {
  reduce_all(totals.sum, SUMS, SUM);
  return totals;
}

Spectrum estimate_spectrum(Run *run) {
  const Block *block = &run->block;
  int most = run->deck.settings.wave_lanczos_steps, size = 0;
  double *alpha = allocate(most, sizeof *alpha), *beta = allocate(most + 1, sizeof *beta),
         asymmetry = 0;
  double *v = component_of(block, U), *before = component_of(block, COMPONENTS),
         *w = component_of(block, COMPONENTS + 3);
  Box box = moving_box(&block->op);
  set_shape(run, v, NOISE, 0);
  set_shape(run, before, STILL, 0);
  set_shape(run, w, STILL, 0);
  // Vectors are stored without being normalised, which saves a pass over each.
  double norm = sqrt(
             summed(project_field(&(CombineArguments){.op = block->op, .result = v, .a = v, .b = v},
                                  box))
                 .sum[0]),
         norm_before = 1;
  while (size < most && agree()) {
    apply_wave_operator(run, v, w);
    CombineArguments next = {.op = block->op, .result = w, .a = v, .b = before};
    Totals products = summed(project_field(&next, box));
    alpha[size] = -products.sum[0] / (norm * norm);
    // (before, W v) must equal (v, W before), which is beta.
    double mismatch = fabs((products.sum[1] / (norm * norm_before) - beta[size]) / alpha[size]);
    if (!(mismatch <= asymmetry)) asymmetry = mismatch;
    next.weights[0] = 1 / norm;
    next.weights[1] = alpha[size] / norm;

    next.weights[2] = -beta[size] / norm_before;
    norm_before = norm;
    norm = beta[++size] = sqrt(summed(combine_fields(&next, box)).sum[0]);
    if (!(norm > 1e-4 * alpha[0])) break; // a tiny grid has run out of directions
    w = before;
    before = v;
    v = next.result;
  }
  Spectrum spectrum = {largest_eigenvalue(alpha, beta, size), asymmetry};
  free(alpha);
  free(beta);
  return spectrum;
}
