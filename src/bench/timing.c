// Times the operator, and the stream pass that is its floor.
#include "bench/apply.h"
#include "bench/operations.h"
#include "bench/samples.h"
#include "report/json.h"
#include "resources/resources.h"

enum { TOTAL, HALO, STREAM, KERNELS, SERIES = KERNELS + CLASSIC_KERNELS };

static double stream_ms(const Run *run) {
  device->mark(0);
  device->stream(&run->variant, &run->block.op);
  device->mark(1);
  return device->elapsed_ms(0, 1);
}

// agree() starts the ranks together.
static bool take_samples(Run *run, double *series[SERIES]) {
  const Settings *s = &run->deck.settings;
  for (int n = -s->run_warmup; n < s->run_repeats && agree(); n++) {
    Times times = apply_operator(run, &run->block.op, false);
    if (n < 0) continue;
    series[TOTAL][n] = times.total_ms;
    series[HALO][n] = times.halo_ms;
    for (int kernel = 0; kernel < CLASSIC_KERNELS; kernel++)
      series[KERNELS + kernel][n] = times.kernel_ms[kernel];
  }
  for (int n = -1; n < s->run_repeats && agree(); n++)
    series[STREAM][max_int(n, 0)] = stream_ms(run);
  return agree();
}

static json_t *over_ranks(const double *series, int repeats) {
  double *copy = allocate(repeats, sizeof *copy);
  for (int n = 0; n < repeats; n++) copy[n] = series[n];
  double median = spread_of(copy, repeats).median, *all = gather_all(&median, sizeof median);
  Spread spread = spread_of(all, ranks.size);
  free(all);
  free(copy);
  return json_pack("{so so so}", "min_ms", number(spread.min), "median_ms", number(spread.median),
                   "max_ms", number(spread.max));
}

// Of one classic kernel, or of all planes for kernel -1, given the counts a point.
static double operations(const Run *run, int kernel, double centred, double closure) {
  double sum = 0;
  for (int n = 0; n < CLASSIC_KERNELS; n++)
    if (kernel < 0 || kernel == n)
      sum += classic_planes(&run->block.op, n).count *
             (n == CLASSIC_TOP || n == CLASSIC_BOTTOM ? closure : centred / 3);
  return sum * run->recipe.points[0] * run->recipe.points[1];
}

static double own_operations(const Run *run, int kernel) {
  if (run->variant.classic)
    return operations(run, kernel, CLASSIC_CENTRED_OPERATIONS, CLASSIC_CLOSURE_OPERATIONS);
  return run->variant.gpu ? operations(run, -1, GPU_CENTRED_OPERATIONS, GPU_CLOSURE_OPERATIONS)
                          : operations(run, -1, CPU_CENTRED_OPERATIONS, CPU_CLOSURE_OPERATIONS);
}

static json_t *describe_kernels(const Run *run, const Spread spreads[SERIES]) {
  const Variant *v = &run->variant;
  json_t *kernels = json_array();
  for (int n = 0; n < CLASSIC_KERNELS; n++) {
    if (!kernel_runs(v, &run->block.op, n)) continue;
    json_t *name = v->gpu       ? json_string(v->gpu[n].name)
                   : v->classic ? json_sprintf("classic_k%d_%s", n + 1, v->cpu->name)
                                : json_sprintf("fused_%s", v->cpu->name);
    json_t *resources = find_resources(json_object_get(run->report, "resources"),
                                       json_string_value(name), run->info.arch);
    json_array_append_new(kernels,
                          json_pack("{so so* so so sO?}", "name", name, "number",
                                    v->classic ? json_integer(n + 1) : NULL, "median_ms",
                                    number(spreads[KERNELS + n].median), "operations",
                                    number(round(own_operations(run, n))), "resources", resources));
  }
  return kernels;
}

static void add_rates(const Run *run, json_t *timing, double ms, double floor_ms) {
  int values = COMPONENTS + (run->block.op.update == SW4CK_ASSIGN ? 0 : 3); // lu is read too
  double bytes = global_points(run) * values * sizeof(double);
  put(timing, "points_per_second", number(global_points(run) / ms * 1e3));
  put(timing, "bytes", number(bytes));
  put(timing, "gb_per_second", number(bytes / ms / 1e6));
  put(timing, "share_of_floor", number(floor_ms / ms));
  put(timing, "gflops", number(own_operations(run, -1) / ms / 1e6));
  put(timing, "sw4_equivalent_gflops",
      number(operations(run, -1, SW4_CENTRED_OPERATIONS, SW4_CLOSURE_OPERATIONS) / ms / 1e6));
}

bool time_operator(Run *run) {
  int repeats = run->deck.settings.run_repeats;
  double *all = allocate((size_t)SERIES * repeats, sizeof *all), *series[SERIES];
  for (int n = 0; n < SERIES; n++) series[n] = all + (ptrdiff_t)n * repeats;
  bool taken = take_samples(run, series);
  if (taken) {
    json_t *by_rank = over_ranks(series[TOTAL], repeats);
    reduce_all(all, SERIES * repeats, MAXIMUM);
    Spread spreads[SERIES];
    for (int n = 0; n < SERIES; n++) spreads[n] = spread_of(series[n], repeats);
    json_t *timing =
        json_pack("{so so so si so so so so}", "median_ms", number(spreads[TOTAL].median), "min_ms",
                  number(spreads[TOTAL].min), "max_ms", number(spreads[TOTAL].max), "repeats",
                  repeats, "halo_ms", number(halo_exists(run->halo) ? spreads[HALO].median : NAN),
                  "stream_ms", number(spreads[STREAM].median), "over_ranks", by_rank, "kernels",
                  describe_kernels(run, spreads));
    put(timing, "points", json_integer((json_int_t)global_points(run)));
    if (run->variant.only < 0)
      add_rates(run, timing, spreads[TOTAL].median, spreads[STREAM].median);
    put(run->report, "timing", timing);
  }
  free(all);
  return taken;
}
