#include "wave/wave.h"
#include "domain/progress.h"
#include "wave/fields.h"
#include "wave/receivers.h"
#include "wave/snapshots.h"
#include <float.h>

// Of the energy, beyond what rounding explains.
#define MOST_DRIFT 1e-8

// The energy belongs to the state, so a fault in any step still shows when it is next measured.
enum { STEPS_BETWEEN_ENERGIES = 16 };

typedef struct {
  const Run *run;
  WaveResult *result;
  Fields fields;
  double first_energy, rounding_a_step; // as the step gives them, times dt^2
} Wave;

static void account(WaveResult *result, Times times) {
  result->halo_ms += times.halo_ms;
  result->update_ms += times.update_ms;
  result->boundary_ms += times.boundary_ms;
  for (int stage = 0; stage < MOST_STAGES; stage++) result->stencil_ms += times.stage_ms[stage];
}

// ahead = u + dt^2/12 W u
static void look_ahead(Timers *timers, const Wave *wave) {
  const Fields *f = &wave->fields;
  double dt = wave->result->step.dt;
  Operands op = wave->run->block.op;
  op.lu = f->ahead;
  op.step = (Step){.x = f->u, .a = 1, .c = dt * dt / 12};
  if (queue_fused_step(timers, wave->run, f->u, f->ahead, op.step)) return;
  queue_wave_operator(timers, wave->run, f->u, f->ahead);
  finish_step(&op, moving_box(&op));
  lap(timers, &timers->times.update_ms);
}

// next = 2 u - previous + dt^2 W ahead, in the place of the previous level. Gives whether it has
// measured the energy, which takes a pass of its own.
static bool take_step(Wave *wave, Totals *totals) {
  const Run *run = wave->run;
  WaveResult *result = wave->result;
  Fields *f = &wave->fields;
  double dt = result->step.dt;
  Operands op = run->block.op;
  op.lu = f->previous;
  op.step = (Step){.x = f->u, .y = f->previous, .a = 2, .b = -1, .c = dt * dt};
  if (result->taken == 0 && run->settings->wave_initial == PULSE) // from rest
    op.step = (Step){.x = f->u, .a = 1, .c = dt * dt / 2};
  bool is_due = result->taken % STEPS_BETWEEN_ENERGIES == 0;
  result->taken++;

  Timers timers;
  start_timers(&timers);
  look_ahead(&timers, wave);
  bool measures = is_due || result->taken == result->step.steps ||
                  !queue_fused_step(&timers, run, f->ahead, op.lu, op.step);
  if (measures) {
    queue_wave_operator(&timers, run, f->ahead, f->acceleration);
    *totals = measure_step(&(StepArguments){op, f->acceleration, dt}, moving_box(&op));
    reduce_all(totals->sum, SUMS, SUM);
  } else {
    hold_bottom(&op, box_of(op.nx, op.ny, 1));
  }
  lap(&timers, measures ? &timers.times.update_ms : &timers.times.boundary_ms);
  account(result, read_timers(&timers));
  f->previous = f->u;
  f->u = op.lu;
  return measures;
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
  double rounding =
      dt * dt * result->step.spectral_radius * size + sqrt(size * totals.sum[SQUARE_OF_CHANGE]);
  wave->rounding_a_step = fmax(wave->rounding_a_step, 8 * DBL_EPSILON * rounding);
  double allowed = MOST_DRIFT * wave->first_energy + result->taken * wave->rounding_a_step;
  double drift = fabs(energy / wave->first_energy - 1);
  if (!(drift <= result->energy_drift)) result->energy_drift = drift;
  if (!(fabs(energy - wave->first_energy) <= allowed))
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
    Totals totals;
    bool has_energy = take_step(wave, &totals);
    if (!agree() || (has_energy && !watch_energy(wave, totals, verdict))) break;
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
        distance_from_exact(run, wave.fields.u, wave.fields.ahead, result->taken * result->step.dt);
}

bool propagate_wave(const Run *run, WaveResult *result, Verdict *verdict) {
  *result = (WaveResult){.energy_drift = NAN, .error_l2 = NAN};
  if (!choose_time_step(run, &result->step, verdict)) return false;
  if (holds_so_far(verdict)) run_wave(run, result, verdict);
  average_times(result);
  return agree();
}
