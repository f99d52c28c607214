#include "probe/kernels.h"
#include <omp.h>
#include <string.h>

// One stream of reads is too few to keep memory busy, so a thread reads several places at once,
// with enough independent sums to hide their latency.
enum { STREAMS = 6, WAYS = 4 };

static double largest(const double *x, ptrdiff_t n) {
  double most[STREAMS][WAYS] = {{0}}, result = 0;
  ptrdiff_t length = n / STREAMS / WAYS * WAYS;
  for (ptrdiff_t at = 0; at < length; at += WAYS) {
    UNROLL
    for (int s = 0; s < STREAMS; s++) {
#pragma omp simd
      for (int w = 0; w < WAYS; w++) most[s][w] = larger(most[s][w], x[s * length + at + w]);
    }
  }
  for (ptrdiff_t at = STREAMS * length; at < n; at++) result = larger(result, x[at]);
  for (int w = 0; w < STREAMS * WAYS; w++) result = larger(result, most[w / WAYS][w % WAYS]);
  return result;
}

// Where the rows run out, the last is done more than once.
static void multiply_rows(const double *matrix, double *y, ptrdiff_t first, ptrdiff_t end) {
  ptrdiff_t each = (end - first + STREAMS - 1) / STREAMS;
  for (ptrdiff_t step = 0; step < each; step++) {
    ptrdiff_t rows[STREAMS];
    double sums[STREAMS][WAYS] = {{0}};
    for (int s = 0; s < STREAMS; s++)
      rows[s] = first + s * each + step < end ? first + s * each + step : end - 1;
    for (int at = 0; at + WAYS <= COLUMNS; at += WAYS) {
      UNROLL
      for (int s = 0; s < STREAMS; s++) {
#pragma omp simd
        for (int w = 0; w < WAYS; w++)
          sums[s][w] += matrix[rows[s] * COLUMNS + at + w] * matrix[at + w];
      }
    }
    for (int s = 0; s < STREAMS; s++) {
      double sum = 0;
      for (int w = 0; w < WAYS; w++) sum += sums[s][w];
      for (int at = COLUMNS / WAYS * WAYS; at < COLUMNS; at++)
        sum += matrix[rows[s] * COLUMNS + at] * matrix[at];
      y[rows[s]] = ALPHA * sum;
    }
  }
}

static void copy_streams(const double *restrict x, double *restrict y, ptrdiff_t n) {
  enum { PLACES = STREAMS / 2, LINE = 8 };
  ptrdiff_t length = n / PLACES / LINE * LINE;
  for (ptrdiff_t at = 0; at < length; at += LINE) {
    UNROLL
    for (int s = 0; s < PLACES; s++)
      memcpy(y + s * length + at, x + s * length + at, LINE * sizeof *x);
  }
  memcpy(y + PLACES * length, x + PLACES * length, (n - PLACES * length) * sizeof *x);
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
  case COPY_VECTOR: copy_streams(x + first, y + first, end - first); break;
  case AXPY:
#pragma omp simd
    for (ptrdiff_t n = first; n < end; n++) y[n] += ALPHA * x[n];
    break;
  case MAXIMUM_OF: return largest(x + first, end - first);
  case DGEMV: multiply_rows(x, y, first, end); break;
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
