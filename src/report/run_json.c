#include "report/run_json.h"
#include "base/json.h"
#include "bench/apply.h"
#include "report/build.h"
#include "resources/own.h"
#include "stencil/stream.h"

// As SW4CK counts its own formulation.
static const Operations sw4_operations = {.centred = 2126, .closure = 6049};

void add_machine(json_t *report, const Machine *machine) {
  DeviceInfo cpu;
  cpu_device.describe(0, &cpu);
  put(report, "backend", json_string(device->backend));
  put(report, "ranks", json_integer(ranks.size));
  put(report, "threads", json_integer(machine->own.cores.threads));
  put(report, "build", build_as_json());
  const DeviceInfo *gpu = device->is_gpu ? &machine->info : NULL;
  put(report, "machine",
      json_pack("{ss ss? ss? ss? ss? ss sb}", "cpu", cpu.name, "device", gpu ? gpu->name : NULL,
                "arch", gpu ? gpu->arch : NULL, "driver",
                gpu && gpu->driver[0] ? gpu->driver : NULL, "runtime", gpu ? gpu->runtime : NULL,
                "mpi", ranks.library, "simulated", machine->info.is_simulated));
  json_t *mapping = json_array();
  for (int rank = 0; rank < ranks.size; rank++) {
    const Seat *seat = &machine->seats[rank];
    json_array_append_new(mapping,
                          json_pack("{si ss si ss* si}", "rank", rank, "host", seat->host, "device",
                                    seat->device, "device_id", seat->id[0] ? seat->id : NULL,
                                    "threads", seat->cores.threads));
  }
  put(report, "mapping", mapping);
}

static json_t *trials_as_json(const Trials *trials) {
  json_t *array = json_array();
  for (const Trial *t = trials->items; t < trials->items + trials->count; t++)
    json_array_append_new(
        array, json_pack("{ss so}", "kernel", t->kernel->stages[0].name, "ms", number(t->ms)));
  return array;
}

static json_t *verdict_as_json(const Run *run, const Verdict *v) {
  const Settings *s = run->settings;
  bool expected = !isnan(s->verify_sum_squares),
       checked = expected || s->verify_points != NO_POINTS;
  json_t *object =
      json_pack("{so so}", "passed",
                holds_so_far(v) && !checked ? json_null() : json_boolean(holds_so_far(v)),
                "failures", texts_as_json(&v->failures));
  if (expected) {
    put(object, "expected_sum_squares", number(s->verify_sum_squares));
    put(object, "sum_squares_error", number(v->sum_squares_error));
  }
  if (v->points > 0) {
    put(object, "points", whole_number(v->points));
    put(object, "wrong_values", whole_number(v->wrong_values));
    put(object, "max_error", number(v->max_error));
  }
  if (v->witness) put(object, "cross_checked_with", json_string(v->witness->variant));
  return object;
}

static json_t *triple(const double values[3]) {
  return json_pack("[ooo]", number(values[0]), number(values[1]), number(values[2]));
}

static json_t *norms_as_json(const Run *run, const Norms *n) {
  return json_pack("{so so so so so}", "sum_squares", number(n->sum_squares), "min", number(n->min),
                   "max", number(n->max), "l2_lu",
                   run->selection.stages == ALL_STAGES ? triple(n->l2_lu) : json_null(), "checksum",
                   whole_number(n->checksum));
}

// On the global grid; NaN if the counts are not known.
static double operations_of(const Run *run, Operations counts, Planes planes, int component) {
  const Operands *op = &run->block.op;
  int all = planes_of(op, planes).count;
  int centred =
      planes == ALL_PLANES || planes == CENTRED_PLANES ? planes_of(op, CENTRED_PLANES).count : 0;
  double column = (double)centred * counts.centred + (double)(all - centred) * counts.closure;
  return counts.centred
             ? round(column * global_points(run) / op->nz / (component == ALL_COMPONENTS ? 1 : 3))
             : NAN;
}

static json_t *stages_as_json(const Run *run, const Timing *timing) {
  const Kernel *kernel = run->selection.kernel;
  json_t *array = json_array();
  for (int n = 0; n < kernel->stage_count; n++) {
    const Stage *stage = &kernel->stages[n];
    if (!stage_runs(run->selection, &run->block.op, n)) continue;
    json_array_append_new(
        array,
        json_pack("{ss so* so so so}", "name", stage->name, "number",
                  kernel->stage_count > 1 ? json_integer(n + 1) : NULL, "median_ms",
                  number(timing->stages[n]), "operations",
                  number(operations_of(run, kernel->operations, stage->planes, stage->component)),
                  "resources", own_resources_as_json(stage->name, run->machine->info.arch)));
  }
  return array;
}

static void add_rates(json_t *object, const Run *run, const Timing *timing) {
  double ms = timing->total.median, bytes = global_points(run) * bytes_a_point(&run->block.op);
  put(object, "points_per_second", number(global_points(run) / ms * 1e3));
  put(object, "bytes", number(bytes));
  put(object, "gb_per_second", number(bytes / ms / 1e6));
  put(object, "share_of_floor", number(timing->stream / ms));
  put(object, "gflops",
      number(operations_of(run, run->selection.kernel->operations, ALL_PLANES, ALL_COMPONENTS) /
             ms / 1e6));
  put(object, "sw4_equivalent_gflops",
      number(operations_of(run,
                           run->recipe.geometry == CURVILINEAR ? sw4_operations : (Operations){0},
                           ALL_PLANES, ALL_COMPONENTS) /
             ms / 1e6));
}

static json_t *spread_as_json(Spread spread) {
  return json_pack("{so so so}", "median_ms", number(spread.median), "min_ms", number(spread.min),
                   "max_ms", number(spread.max));
}

static json_t *timing_as_json(const Run *run, const Timing *timing) {
  json_t *object = spread_as_json(timing->total);
  put(object, "repeats", json_integer(run->settings->run_repeats));
  put(object, "halo_ms", number(timing->halo));
  put(object, "stream_ms", number(timing->stream));
  put(object, "over_ranks", spread_as_json(timing->over_ranks));
  put(object, "kernels", stages_as_json(run, timing));
  put(object, "points", whole_number(global_points(run)));
  if (run->selection.stages == ALL_STAGES) add_rates(object, run, timing);
  return object;
}

static json_t *wave_as_json(const WaveResult *w) {
  json_t *receivers = json_array();
  for (int n = 0; n < w->receiver_count; n++)
    json_array_append_new(receivers, json_pack("{sf sf sf}", "x", w->receivers[n][0], "y",
                                               w->receivers[n][1], "z", w->receivers[n][2]));
  return json_pack("{so si so so so so so so so so so so so}", "dt", number(w->step.dt), "steps",
                   w->taken, "end_time", number(w->taken * w->step.dt), "spectral_radius",
                   number(w->step.spectral_radius), "asymmetry", number(w->step.asymmetry),
                   "energy_drift", number(w->energy_drift), "error_l2", number(w->error_l2),
                   "receivers", receivers, "step_ms", number(w->step_ms), "stencil_ms",
                   number(w->stencil_ms), "halo_ms", number(w->halo_ms), "boundary_ms",
                   number(w->boundary_ms), "update_ms", number(w->update_ms));
}

json_t *run_as_json(const Run *run, const Outcome *outcome) {
  json_t *report = new_report();
  add_machine(report, &outcome->machine);
  put(report, "variant", json_string(run->selection.kernel->variant));
  put(report, "resources", built_resources());
  if (device->is_gpu) put(report, "tuning", trials_as_json(&outcome->trials));
  put(report, "memory",
      json_pack("{so so}", "device_bytes", whole_number(run->footprint.device_bytes), "host_bytes",
                whole_number(run->footprint.host_bytes)));
  put(report, "verify", verdict_as_json(run, &outcome->verdict));
  put(report, "norms", norms_as_json(run, &outcome->norms));
  put(report, "timing", timing_as_json(run, &outcome->timing));
  // A wrong, partial or simulated result has no merit.
  double rate = holds_so_far(&outcome->verdict) && !outcome->machine.info.is_simulated
                    ? number_in(json_object_get(report, "timing"), "points_per_second")
                    : NAN;
  put(report, "figure_of_merit",
      json_pack("{ss so ss}", "name", "point rate", "value", number(rate / 1e6), "unit",
                "million points/s"));
  if (outcome->has_wave) put(report, "wave", wave_as_json(&outcome->wave));
  Settings as_run = with_kernel(*run->settings, run->selection.kernel);
  put(report, "deck", settings_as_json(&as_run));
  put(report, "notes", texts_as_json(&outcome->notes));
  return report;
}
