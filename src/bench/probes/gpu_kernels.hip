// Threads load several values before they use any, which keeps enough bytes in flight.
#include "bench/probes/kernels.h"
#include "device/gpu_queue.h"
#include <string.h>

namespace {

constexpr ptrdiff_t THREADS = 256;
constexpr int EACH = 4, CHAINS = 8, MOST_BLOCKS = 4096;

struct alignas(16) Pair {
  double x, y;
};

// Calls write(n, read(n)) for the thread's COUNT items of those below `items`.
template <int COUNT, class Read, class Write>
DEVICE void move_items(ptrdiff_t block, ptrdiff_t items, Read read, Write write) {
  ptrdiff_t first = block * THREADS * COUNT + threadIdx.x;
  decltype(read(first)) values[COUNT] = {};
  UNROLL
  for (int e = 0; e < COUNT; e++)
    if (first + e * THREADS < items) values[e] = read(first + e * THREADS);
  UNROLL
  for (int e = 0; e < COUNT; e++)
    if (first + e * THREADS < items) write(first + e * THREADS, values[e]);
}

// Thread 0 gets the result.
template <class Combine> DEVICE double reduce_block(double value, Combine combine) {
  double *all = static_cast<double *>(shared_memory());
  for (unsigned half = THREADS / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) all[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x < half) value = combine(value, all[threadIdx.x + half]);
  }
  return value;
}

// Through shared memory, so that both sides are read and written in order.
template <bool TO_PLANES> DEVICE void transpose(ProbeArrays a) {
  double *tile = static_cast<double *>(shared_memory());
  ptrdiff_t points = a.n / 3, point = (ptrdiff_t)blockIdx.x * THREADS + threadIdx.x,
            start = (ptrdiff_t)blockIdx.x * 3 * THREADS;
  UNROLL
  for (int c = 0; c < 3; c++) {
    ptrdiff_t n = c * THREADS + threadIdx.x;
    if (TO_PLANES && start + n < 3 * points) tile[n] = a.x[start + n];
    if (!TO_PLANES && point < points) tile[3 * threadIdx.x + c] = a.x[c * points + point];
  }
  __syncthreads();
  UNROLL
  for (int c = 0; c < 3; c++) {
    ptrdiff_t n = c * THREADS + threadIdx.x;
    if (TO_PLANES && point < points) a.y[c * points + point] = tile[3 * threadIdx.x + c];
    if (!TO_PLANES && start + n < 3 * points) a.y[start + n] = tile[n];
  }
}

} // namespace

#define PROBE(name)                                                                                \
  extern "C" __global__ void __launch_bounds__(THREADS) sw4ck_probe_##name(ProbeArrays a)

PROBE(copy_scalar) {
  move_items<EACH>(
      blockIdx.x, a.n, [&](ptrdiff_t n) { return a.x[n]; },
      [&](ptrdiff_t n, double v) { a.y[n] = v; });
}

PROBE(copy_vector) {
  move_items<EACH / 2>(
      blockIdx.x, a.n / 2, [&](ptrdiff_t n) { return ((const Pair *)a.x)[n]; },
      [&](ptrdiff_t n, Pair v) { ((Pair *)a.y)[n] = v; });
  if (blockIdx.x == 0 && threadIdx.x == 0 && a.n % 2) a.y[a.n - 1] = a.x[a.n - 1];
}

PROBE(axpy) {
  move_items<EACH>(
      blockIdx.x, a.n, [&](ptrdiff_t n) { return Pair{a.x[n], a.y[n]}; },
      [&](ptrdiff_t n, Pair v) { a.y[n] = fma(ALPHA, v.x, v.y); });
}

PROBE(max) {
  double most = 0;
  for (ptrdiff_t block = blockIdx.x; block * THREADS * EACH < a.n; block += gridDim.x)
    move_items<EACH>(
        block, a.n, [&](ptrdiff_t n) { return a.x[n]; },
        [&](ptrdiff_t, double v) { most = fmax(most, v); });
  most = reduce_block(most, [](double p, double q) { return fmax(p, q); });
  unsigned long long bits; // positive doubles are in the order of their bits
  memcpy(&bits, &most, sizeof bits);
  if (threadIdx.x == 0) atomicMax((unsigned long long *)a.y, bits);
}

PROBE(dgemv) {
  const double *row = a.x + (ptrdiff_t)blockIdx.x * COLUMNS;
  double sum = 0;
  UNROLL
  for (int block = 0; block * THREADS * EACH < COLUMNS; block++)
    move_items<EACH>(
        block, COLUMNS, [&](ptrdiff_t n) { return Pair{row[n], a.x[n]}; },
        [&](ptrdiff_t, Pair v) { sum = fma(v.x, v.y, sum); });
  sum = reduce_block(sum, [](double p, double q) { return p + q; });
  if (threadIdx.x == 0) a.y[blockIdx.x] = ALPHA * sum;
}

PROBE(to_planar) { transpose<true>(a); }
PROBE(to_interleaved) { transpose<false>(a); }

PROBE(fma) {
  ptrdiff_t first = (ptrdiff_t)blockIdx.x * THREADS * CHAINS + threadIdx.x;
  double values[CHAINS], one = a.n > 0; // not a constant, or it would be an addition
  UNROLL
  for (int c = 0; c < CHAINS; c++)
    values[c] = first + c * THREADS < a.n ? a.x[first + c * THREADS] : 0;
  ROLLED
  for (int round = 0; round < ROUNDS; round += 32) {
    UNROLL
    for (int n = 0; n < 32 * CHAINS; n++) values[n % CHAINS] = fma(values[n % CHAINS], one, 1.0);
  }
  UNROLL
  for (int c = 0; c < CHAINS; c++)
    if (first + c * THREADS < a.n) a.y[first + c * THREADS] = values[c];
}

PROBE(launch) {
  if (threadIdx.x == 0) a.y[0] = a.x[0];
}

void probe_on_gpu(ProbeKernel kernel, ProbeArrays arrays) {
  // In the order of ProbeKernel.
  static const struct {
    void (*function)(ProbeArrays);
    int items_a_block, shared_values;
  } table[] = {{sw4ck_probe_copy_scalar, THREADS * EACH, 0},
               {sw4ck_probe_copy_vector, THREADS * EACH, 0},
               {sw4ck_probe_axpy, THREADS * EACH, 0},
               {sw4ck_probe_max, THREADS * EACH, THREADS},
               {sw4ck_probe_dgemv, 1, THREADS},
               {sw4ck_probe_to_planar, THREADS, 3 * THREADS},
               {sw4ck_probe_to_interleaved, THREADS, 3 * THREADS},
               {sw4ck_probe_fma, THREADS * CHAINS, 0},
               {sw4ck_probe_launch, 1, 0}};
  int blocks = ceil_div((int)probe_items(kernel, arrays.n), table[kernel].items_a_block);
  if (kernel == MAXIMUM_OF) blocks = min_int(blocks, MOST_BLOCKS);
  (void)CHECKED(launch(table[kernel].function, dim3(blocks), dim3(THREADS),
                       table[kernel].shared_values * sizeof(double), gpu_queue, arrays));
}
