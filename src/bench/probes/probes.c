// One table of probes, each checked on the host and then timed.
#include "bench/probes/probes.h"
#include "bench/probes/data_passes.h"
#include "bench/probes/kernels.h"
#include "bench/spread.h"
#include "domain/ranks.h"

typedef enum { BY_KERNEL, RUNTIME_COPY, TO_DEVICE, TO_HOST } Means;

typedef struct {
  const char *name, *form;
  Means means;
  ProbeKernel kernel;
  int reads, writes; // of the array's size; a CPU also reads each line that it only writes
} Probe;

static const Probe probes[] = {{"copy", "scalar", BY_KERNEL, COPY_SCALAR, 1, 1},
                               {"copy", "vector", BY_KERNEL, COPY_VECTOR, 1, 1},
                               {"copy", "runtime", RUNTIME_COPY, COPY_SCALAR, 1, 1},
                               {"axpy", NULL, BY_KERNEL, AXPY, 2, 1},
                               {"max", NULL, BY_KERNEL, MAXIMUM_OF, 1, 0},
                               {"dgemv", NULL, BY_KERNEL, DGEMV, 1, 0},
                               {"transpose", "to planar", BY_KERNEL, TO_PLANAR, 1, 1},
                               {"transpose", "to interleaved", BY_KERNEL, TO_INTERLEAVED, 1, 1},
                               {"fma", NULL, BY_KERNEL, MULTIPLY_ADD, 1, 1},
                               {"launch", NULL, BY_KERNEL, LAUNCH, 0, 0},
                               {"h2d", NULL, TO_DEVICE, COPY_SCALAR, 1, 0},
                               {"d2h", NULL, TO_HOST, COPY_SCALAR, 1, 0}};

// Of an array, in elements: a little more than these, and odd.
enum { SMALLEST = 1 << 14, LARGEST = 1 << 27, LARGEST_TRANSFER = 1 << 24, GROWTH = 8 };

typedef struct {
  double *x, *y, *host; // host has room for LARGEST_TRANSFER at most
  ptrdiff_t largest, host_size;
} Arrays;

static ptrdiff_t uneven(ptrdiff_t size) { return size + size / 64 + 7; }

static double expected(ProbeKernel kernel, ptrdiff_t n, ptrdiff_t count) {
  ptrdiff_t items = probe_items(kernel, count);
  double x = probe_value(0, n, count), y = probe_value(1, n, count), sum = 0;
  switch (kernel) {
  case AXPY: return y + ALPHA * x;
  case MAXIMUM_OF: return n == 0 ? probe_value(0, count - 1, count) : y;
  case DGEMV:
    for (ptrdiff_t c = 0; n < items && c < COLUMNS; c++)
      sum += probe_value(0, n * COLUMNS + c, count) * probe_value(0, c, count);
    return n < items ? ALPHA * sum : y;
  case TO_PLANAR:
    return n < 3 * items ? probe_value(0, 3 * ((int)n % (int)items) + (int)n / (int)items, count)
                         : y;
  case TO_INTERLEAVED: return n < 3 * items ? probe_value(0, n % 3 * items + n / 3, count) : y;
  case MULTIPLY_ADD: return x + ROUNDS;
  default: return x;
  }
}

static void run_once(const Probe *probe, const Arrays *a, ptrdiff_t count) {
  if (probe->means != BY_KERNEL)
    device->copy(probe->means == TO_HOST ? a->host : a->y,
                 probe->means == TO_DEVICE ? a->host : a->x, count * sizeof(double));
  else
    ON_THE_DEVICE(probe)(probe->kernel, (ProbeArrays){a->x, a->y, count});
}

static void fill(const Arrays *a, const Probe *probe, ptrdiff_t count) {
  Box box = box_of(PROBE_ROW, ceil_div((int)count, PROBE_ROW), 1);
  fill_probe_data(&(ProbeData){a->x, count, 0}, box);
  fill_probe_data(&(ProbeData){a->y, count, 1}, box);
  if (probe->means >= TO_DEVICE)
    fill_probe_data_on_cpu(&(ProbeData){a->host, count, probe->means == TO_HOST}, box);
}

// A maximum shows only the place that it came from, so the peak is moved about.
static int missed_peaks(const Probe *probe, const Arrays *a, ptrdiff_t count) {
  int missed = 0;
  for (int trial = 0; trial < 16; trial++) {
    double peak = probe_value(0, count - 1, count) + 1 + trial, found = 0;
    device->copy(a->x + trial * (count / 16 + 1), &peak, sizeof peak);
    run_once(probe, a, count);
    device->copy(&found, a->y, sizeof found);
    device->wait();
    missed += found != peak;
  }
  return missed;
}

static bool is_right(const Probe *probe, const Arrays *a, ptrdiff_t count) {
  fill(a, probe, count);
  run_once(probe, a, count);
  // A reduction's few results, and as many places again that it must leave alone.
  ptrdiff_t checked = probe->writes || probe->means != BY_KERNEL || count < COLUMNS
                          ? count
                          : 2 * (count / COLUMNS),
            wrong = 0;
  for (ptrdiff_t first = 0; first < checked && !failure.code; first += a->host_size) {
    ptrdiff_t size = checked - first < a->host_size ? checked - first : a->host_size;
    if (a->host && probe->means != TO_HOST)
      device->copy(a->host, a->y + first, size * sizeof(double));
    device->wait();
    const double *got = a->host ? a->host : a->y + first;
#pragma omp parallel for schedule(static, 64) reduction(+ : wrong)
    for (ptrdiff_t n = 0; n < size; n++)
      wrong += got[n] != expected(probe->kernel, first + n, count);
  }
  if (probe->kernel == MAXIMUM_OF) wrong += missed_peaks(probe, a, count);
  return reduced((double)wrong, SUM) == 0;
}

// Short probes run several times between two marks, so that the clock can resolve them.
static double median_ms(const Probe *probe, const Arrays *a, ptrdiff_t count, const Settings *s) {
  int batch = probe->kernel == MULTIPLY_ADD || count > 1 << 20 ? 1 : 16;
  double *ms = allocate(s->run_repeats, sizeof *ms);
  for (int n = -s->run_warmup; n < s->run_repeats && agree(); n++) {
    device->mark(0);
    for (int b = 0; b < batch; b++) run_once(probe, a, count);
    device->mark(1);
    ms[max_int(n, 0)] = reduced(device->elapsed_ms(0, 1) / batch, MAXIMUM);
  }
  double median = spread_of(ms, s->run_repeats).median;
  free(ms);
  return median;
}

static ProbeResult measure(const Probe *probe, const Arrays *a, ptrdiff_t count,
                           const Settings *s) {
  bool right = is_right(probe, a, count);
  double ms = right ? median_ms(probe, a, count, s) : NAN;
  int hidden_reads =
      !device->is_gpu && probe->means == BY_KERNEL && probe->kernel != AXPY ? probe->writes : 0;
  double bytes = (double)ranks.size * sizeof(double) * (double)count *
                 (probe->reads + probe->writes + hidden_reads);
  bool flops = probe->kernel == MULTIPLY_ADD, latency = probe->kernel == LAUNCH;
  double rate =
      latency ? 1e3 * ms : (flops ? 2.0 * ROUNDS * ranks.size * (double)count : bytes) / ms / 1e6;
  if (!right)
    fail(CHECK_FAILED, "the probe %s gave a wrong result on %td elements", probe->name, count);
  if (!(ms > 0)) fail(MACHINE_FAILED, "the probe %s could not be timed", probe->name);
  return (ProbeResult){.name = probe->name,
                       .form = probe->form,
                       .unit = latency ? "us"
                               : flops ? "GFLOP/s"
                                       : "GB/s",
                       .bytes = latency ? NAN : bytes,
                       .median_ms = ms > 0 ? ms : NAN,
                       .rate = ms > 0 ? rate : NAN,
                       .verified = right && !failure.code};
}

static void measure_all(const Settings *s, const Machine *machine, const Arrays *a,
                        ProbeResults *results) {
  for (const Probe *probe = probes; probe < probes + COUNT_OF(probes); probe++) {
    ptrdiff_t most = probe->means >= TO_DEVICE && a->largest > LARGEST_TRANSFER ? LARGEST_TRANSFER
                                                                                : a->largest,
              size = most;
    if (probe->means >= TO_DEVICE && !device->is_gpu) continue;
    // Enough arithmetic for some milliseconds on every unit.
    if (probe->kernel == MULTIPLY_ADD)
      size = most =
          (ptrdiff_t)fmin((double)most, 65536.0 * (device->is_gpu ? machine->info.units
                                                                  : machine->own.cores.threads));
    while (probe->kernel < MULTIPLY_ADD && size / GROWTH >= SMALLEST) size /= GROWTH;
    for (; size <= most && agree(); size *= GROWTH)
      APPEND(results) = measure(probe, a, probe->kernel == LAUNCH ? 1 : uneven(size), s);
  }
}

void run_probes(const Settings *settings, const Machine *machine, ProbeResults *results) {
  // The two arrays take at most half of the free memory. Ranks that share a device share the size.
  double room =
      -reduced(-fmin((double)device->free_bytes() / 32, device->is_gpu ? LARGEST : LARGEST / 2) /
                   machine->own.sharers,
               MAXIMUM);
  Arrays a = {.largest = SMALLEST};
  while (2.0 * (double)a.largest <= room) a.largest *= 2;
  a.host_size = uneven(a.largest < LARGEST_TRANSFER ? a.largest : LARGEST_TRANSFER);
  a.x = device->allocate(uneven(a.largest) * sizeof(double), ON_DEVICE);
  a.y = device->allocate(uneven(a.largest) * sizeof(double), ON_DEVICE);
  if (device->is_gpu) a.host = device->allocate(a.host_size * sizeof(double), ON_HOST);

  if (agree()) fill(&a, probes, uneven(a.largest)); // first touch, by the threads that will use it
  measure_all(settings, machine, &a, results);
  device->release(a.x, ON_DEVICE);
  device->release(a.y, ON_DEVICE);
  device->release(a.host, ON_HOST);
}
