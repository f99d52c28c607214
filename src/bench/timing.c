#include "bench/timing.h"
#include "bench/apply.h"
#include "bench/check.h"

enum { TOTAL, HALO, STREAM, STAGES, SERIES = STAGES + MOST_STAGES };

static double stream_ms(const Run *run) {
  device->mark(0);
  device->stream(&run->block.op);
  device->mark(1);
  return device->elapsed_ms(0, 1);
}

// agree() starts the ranks together.
static bool take_samples(const Run *run, double *series[SERIES], Verdict *verdict) {
  const Settings *s = run->settings;
  Watch watch = start_watch(run, verdict);
  for (int n = -s->run_warmup; n < s->run_repeats; n++) {
    before_application(run, &watch);
    if (!agree()) return false;
    Times times = apply_operator(run, &run->block.op);
    after_application(run, &watch, verdict);
    if (n < 0) continue;
    series[TOTAL][n] = times.total_ms;
    series[HALO][n] = times.halo_ms;
    for (int stage = 0; stage < MOST_STAGES; stage++)
      series[STAGES + stage][n] = times.stage_ms[stage];
  }
  finish_watch(run, &watch, verdict);
  for (int n = -1; n < s->run_repeats && agree(); n++)
    series[STREAM][max_int(n, 0)] = stream_ms(run);
  return agree();
}

static Spread over_ranks(const double *series, int repeats) {
  double *copy = allocate(repeats, sizeof *copy);
  for (int n = 0; n < repeats; n++) copy[n] = series[n];
  double median = spread_of(copy, repeats).median, *all = gather_all(&median, sizeof median);
  Spread spread = spread_of(all, ranks.size);
  free(all);
  free(copy);
  return spread;
}

bool time_operator(const Run *run, Timing *timing, Verdict *verdict) {
  int repeats = run->settings->run_repeats;
  double *all = allocate((size_t)SERIES * repeats, sizeof *all), *series[SERIES];
  for (int n = 0; n < SERIES; n++) series[n] = all + (ptrdiff_t)n * repeats;
  bool taken = take_samples(run, series, verdict);
  if (taken) {
    timing->over_ranks = over_ranks(series[TOTAL], repeats);
    reduce_all(all, SERIES * repeats, MAXIMUM);
    timing->total = spread_of(series[TOTAL], repeats);
    timing->halo = halo_exists(run->halo) ? spread_of(series[HALO], repeats).median : NAN;
    timing->stream = spread_of(series[STREAM], repeats).median;
    for (int stage = 0; stage < MOST_STAGES; stage++)
      timing->stages[stage] = spread_of(series[STAGES + stage], repeats).median;
  }
  free(all);
  return taken;
}
