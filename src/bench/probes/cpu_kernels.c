#include "bench/probes/kernels.h"
#include "kernels/cpu/widths.h"
#include <omp.h>
#include <string.h>

// One stream of reads is too few to keep memory busy, so a thread reads several places at once,
// with enough independent sums to hide their latency.
enum { STREAMS = 8, WAYS = 8 };

// So do wide loads, since a core looks only so many instructions ahead.
#ifdef __x86_64__
#define WIDEST __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST
#endif

WIDEST static double largest(const double *x, ptrdiff_t n) {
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
WIDEST static void multiply_rows(const double *matrix, double *y, ptrdiff_t first, ptrdiff_t end) {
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

WIDEST static void copy_streams(const double *restrict x, double *restrict y, ptrdiff_t n) {
  enum { PLACES = STREAMS / 2, LINE = 8 };
  ptrdiff_t length = n / PLACES / LINE * LINE;
  for (ptrdiff_t at = 0; at < length; at += LINE) {
    UNROLL
    for (int s = 0; s < PLACES; s++)
      memcpy(y + s * length + at, x + s * length + at, LINE * sizeof *x);
  }
  memcpy(y + PLACES * length, x + PLACES * length, (n - PLACES * length) * sizeof *x);
}

WIDEST static void axpy(const double *restrict x, double *restrict y, ptrdiff_t n) {
#pragma omp simd
  for (ptrdiff_t at = 0; at < n; at++) y[at] += ALPHA * x[at];
}

typedef struct {
  ptrdiff_t point, component;
} Strides;

POINTWISE void transpose(const double *restrict x, double *restrict y, Strides from, Strides to,
                         ptrdiff_t first, ptrdiff_t end) {
  enum { POINTS = 8, AHEAD = 256 };
  for (ptrdiff_t start = first; start < end; start += POINTS) {
    for (int line = 0; line < 3; line++) {
      __builtin_prefetch(x + (start + AHEAD) * from.point +
                             line * (from.point == 1 ? from.component : POINTS),
                         0, 2);
      __builtin_prefetch(
          y + (start + AHEAD) * to.point + line * (to.point == 1 ? to.component : POINTS), 0, 2);
    }
    for (ptrdiff_t n = start; n < start + POINTS && n < end; n++)
      for (int c = 0; c < 3; c++)
        y[n * to.point + c * to.component] = x[n * from.point + c * from.component];
  }
}

static void multiply_add(const double *x, double *y, ptrdiff_t n) {
  const CpuLoops *kernels = sw4ck_cpu_loops();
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
  case AXPY: axpy(x + first, y + first, end - first); break;
  case MAXIMUM_OF: return largest(x + first, end - first);
  case DGEMV: multiply_rows(x, y, first, end); break;
  case TO_PLANAR: transpose(x, y, (Strides){3, 1}, (Strides){1, items}, first, end); break;
  case TO_INTERLEAVED: transpose(x, y, (Strides){1, items}, (Strides){3, 1}, first, end); break;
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
