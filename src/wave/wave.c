#include "wave/wave.h"
#include "domain/progress.h"
#include "wave/fields.h"
#include "wave/receivers.h"
#include "wave/snapshots.h"
#include <float.h>

// Of the energy, beyond what rounding explains.
#define MOST_DRIFT 1e-8

typedef struct {
  const Run *run;
  WaveResult *result;
  Fields fields;
  double first_energy, rounding; // as the step gives them, times dt^2
} Wave;

static void account(WaveResult *result, Times times) {
  result->halo_ms += times.halo_ms;
  result->update_ms += times.update_ms;
  result->boundary_ms += times.boundary_ms;
  for (int stage = 0; stage < MOST_STAGES; stage++) result->stencil_ms += times.stage_ms[stage];
}

static Totals take_step(Wave *wave) {
  const Run *run = wave->run;
  WaveResult *result = wave->result;
  Fields *f = &wave->fields;
  Timers timers;
  start_timers(&timers);
  queue_wave_operator(&timers, run, f->u, f->wu);
  queue_wave_operator(&timers, run, f->wu, f->wwu);
  StepArguments step = {.op = run->block.op,
                        .previous = f->previous,
                        .u = f->u,
                        .wu = f->wu,
                        .wwu = f->wwu,
                        .dt = result->step.dt,
                        .from_rest = result->taken == 0 && run->settings->wave_initial == PULSE};

  Totals totals = step_field(&step, moving_box(&run->block.op));
  lap(&timers, &timers.times.update_ms);
  account(result, read_timers(&timers));
  f->previous = f->u;
  f->u = step.previous;
  result->taken++;
  reduce_all(totals.sum, SUMS, SUM);
  return totals;
}

// The step is stable, so a drift means a wrong operator, unless the energy is a small difference of
// large terms: under a very soft layer, say, or with a very short step.
static bool watch_energy(Wave *wave, Totals totals, Verdict *verdict) {
  WaveResult *result = wave->result;
  double energy = totals.sum[ENERGY], size = totals.sum[SQUARE_OF_FIELD], dt = result->step.dt;
  if (result->taken == 1) wave->first_energy = energy;
  if (size == 0 && result->taken == 1)
    return deck_fail(wave->run->deck, KEY_wave_source_width,
                     "is so small that the pulse misses every point that moves");
  wave->rounding +=
      8 * DBL_EPSILON *
      (dt * dt * result->step.spectral_radius * size + sqrt(size * totals.sum[SQUARE_OF_CHANGE]));
  double drift = fabs(energy / wave->first_energy - 1);
  if (!(drift <= result->energy_drift)) result->energy_drift = drift;
  if (!(fabs(energy - wave->first_energy) <= MOST_DRIFT * wave->first_energy + wave->rounding))
    add_text(&verdict->failures,
             "the energy has drifted by %.2g at step %d, though the time step is stable", drift,
             result->taken);
  return holds_so_far(verdict);
}

static void march(Wave *wave, Receivers *receivers, Verdict *verdict) {
  const Settings *s = wave->run->settings;
  const WaveResult *result = wave->result;
  long snapshots = s->output_snapshots[0] ? s->output_snapshot_count : 0,
       steps = result->step.steps;
  Series series = {0};
  Progress progress = start_progress("step", result->step.steps);
  record_receivers(receivers, wave->fields.u, 0);
  while (result->taken < steps && agree()) {
    Totals totals = take_step(wave);
    if (!agree() || !watch_energy(wave, totals, verdict)) break;
    double time = result->taken * result->step.dt;
    record_receivers(receivers, wave->fields.u, time);
    if (result->taken * snapshots / steps > (result->taken - 1) * snapshots / steps)
      write_snapshot(&series, wave->run, wave->fields.u, result->taken, time);
    show_progress(&progress, result->taken);
  }
  end_progress(&progress);
  close_series(&series, wave->run);
}

static void average_times(WaveResult *result) {
  result->step_ms = result->stencil_ms + result->halo_ms + result->boundary_ms + result->update_ms;
  double *times[] = {&result->step_ms, &result->stencil_ms, &result->halo_ms, &result->boundary_ms,
                     &result->update_ms};
  for (int n = 0; n < COUNT_OF(times); n++) *times[n] = reduced(*times[n], MAXIMUM) / result->taken;
}

static void run_wave(const Run *run, WaveResult *result, Verdict *verdict) {
  Wave wave = {.run = run, .result = result, .fields = fields_of(run)};
  Pattern initial = run->settings->wave_initial;
  set_pattern(run, wave.fields.u, initial, 0);
  set_pattern(run, wave.fields.previous, initial == EXACT ? EXACT : STILL, -result->step.dt);
  Receivers receivers;
  open_receivers(&receivers, run, result->receivers);
  result->receiver_count = receivers.count;
  result->energy_drift = 0;
  march(&wave, &receivers, verdict);
  close_receivers(&receivers, agree() && holds_so_far(verdict));
  if (initial == EXACT)
    result->error_l2 =
        distance_from_exact(run, wave.fields.u, wave.fields.wu, result->taken * result->step.dt);
}

bool propagate_wave(const Run *run, WaveResult *result, Verdict *verdict) {
  *result = (WaveResult){.energy_drift = NAN, .error_l2 = NAN};
  if (!choose_time_step(run, &result->step, verdict)) return false;
  if (holds_so_far(verdict)) run_wave(run, result, verdict);
  average_times(result);
  return agree();
}
