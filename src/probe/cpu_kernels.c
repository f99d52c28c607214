#include "probe/kernels.h"
#include <omp.h>
#include <string.h>

enum { WAYS = 16 }; // independent sums, enough to hide their latency

// A single stream is too little for a core's own prefetcher to keep memory busy.
static void read_ahead(const double *x) {
  __builtin_prefetch(x + 512);
  __builtin_prefetch(x + 512 + WAYS / 2);
}

static double largest(const double *x, ptrdiff_t n) {
  double most[WAYS] = {0};
  for (; n >= WAYS; n -= WAYS, x += WAYS) {
    read_ahead(x);
#pragma omp simd
    for (int w = 0; w < WAYS; w++) most[w] = most[w] > x[w] ? most[w] : x[w];
  }
  for (int w = 0; w < WAYS; w++) {
    if (w < n && x[w] > most[w]) most[w] = x[w];
    if (most[w] > most[0]) most[0] = most[w];
  }
  return most[0];
}

static double dot(const double *a, const double *b, int n) {
  double sums[WAYS] = {0}, sum = 0;
  for (; n >= WAYS; n -= WAYS, a += WAYS, b += WAYS) {
    read_ahead(a);
#pragma omp simd
    for (int w = 0; w < WAYS; w++) sums[w] += a[w] * b[w];
  }
  for (int w = 0; w < WAYS; w++) sum += sums[w] + (w < n ? a[w] * b[w] : 0);
  return sum;
}

static void multiply_add(const double *x, double *y, ptrdiff_t n) {
  const CpuKernels *kernels = sw4ck_cpu_kernels(0);
  for (ptrdiff_t size = (ptrdiff_t)CPU_CHAINS * kernels->lanes; n > 0;
       n -= size, x += size, y += size) {
    double values[CPU_CHAINS * MOST_LANES] = {0};
    size_t bytes = (n < size ? n : size) * sizeof *x;
    memcpy(values, x, bytes);
    kernels->multiply_add(values, 1.0, ROUNDS);
    memcpy(y, values, bytes);
  }
}

// One thread's items, [first, end) of `items`. Gives its maximum, for that kernel.
static double run_share(ProbeKernel kernel, const double *restrict x, double *restrict y,
                        ptrdiff_t items, ptrdiff_t first, ptrdiff_t end) {
  switch (kernel) {
  case COPY_SCALAR:
    for (ptrdiff_t n = first; n < end; n++) y[n] = ((const volatile double *)x)[n];
    break;
  case COPY_VECTOR:
#pragma omp simd
    for (ptrdiff_t n = first; n < end; n++) y[n] = x[n] + 0.0; // or it would become memcpy
    break;
  case AXPY:
#pragma omp simd
    for (ptrdiff_t n = first; n < end; n++) y[n] += ALPHA * x[n];
    break;
  case MAXIMUM_OF: return largest(x + first, end - first);
  case DGEMV:
    for (ptrdiff_t n = first; n < end; n++) y[n] = ALPHA * dot(x + n * COLUMNS, x, COLUMNS);
    break;
  case TO_PLANAR:
#pragma omp simd
    for (ptrdiff_t n = first; n < end; n++)
      y[n] = x[3 * n], y[items + n] = x[3 * n + 1], y[2 * items + n] = x[3 * n + 2];
    break;
  case TO_INTERLEAVED:
#pragma omp simd
    for (ptrdiff_t n = first; n < end; n++)
      y[3 * n] = x[n], y[3 * n + 1] = x[items + n], y[3 * n + 2] = x[2 * items + n];
    break;
  case MULTIPLY_ADD: multiply_add(x + first, y + first, end - first); break;
  case LAUNCH:
    if (first < end) y[0] = x[0];
  }
  return 0;
}

void probe_on_cpu(ProbeKernel kernel, ProbeArrays arrays) {
  ptrdiff_t items = probe_items(kernel, arrays.n);
  double most = 0;
#pragma omp parallel reduction(max : most)
  {
    int threads = omp_get_num_threads(), thread = omp_get_thread_num();
    most = run_share(kernel, arrays.x, arrays.y, items, items * thread / threads,
                     items * (thread + 1) / threads);
  }
  if (kernel == MAXIMUM_OF) arrays.y[0] = most;
}
