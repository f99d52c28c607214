// SW4's 4th-order time stepping.
#include "wave/wave.h"
#include "report/json.h"
#include "report/progress.h"
#include <string.h>

// Rounding moves the energy by far less, until an unstable step has made the field huge.
#define MOST_DRIFT 1e-8
#define MOST_ASYMMETRY 1e-10

typedef struct {
  double *u, *previous, *wu, *wwu;
  double dt, radius;
  int steps, taken;
  double first_energy, drift;
  double stencil_ms, halo_ms, boundary_ms, update_ms;
} Wave;

static bool check_within(const Run *run, KeyNumber key, const double *values, int count, double low,
                         double high) {
  for (int n = 0; n < count; n++)
    if (values[n] < low || values[n] > high * (1 + 1e-12))
      return deck_fail(&run->deck, key, "= %g is outside the grid, which spans %g to %g", values[n],
                       low, high);
  return true;
}

bool prepare_wave(Run *run) {
  Settings *s = &run->deck.settings;
  const Earth *e = &run->recipe.earth;
  if (isnan(s->wave_source_x)) s->wave_source_x = e->length[0] / 2;
  if (isnan(s->wave_source_y)) s->wave_source_y = e->length[1] / 2;
  if (isnan(s->wave_source_z)) s->wave_source_z = e->depth / 3;
  if (isnan(s->wave_source_width)) s->wave_source_width = fmax(e->depth / 12, 2 * e->h);
  if (s->output_seismograms[0] &&
      (strcmp(s->output_seismograms, "-") == 0 || same_file(s->output_seismograms, run->deck.path)))
    return deck_fail(&run->deck, KEY_output_seismograms, "must name a file other than the deck");
  return check_within(run, KEY_wave_source_x, &s->wave_source_x, 1, 0, e->length[0]) &&
         check_within(run, KEY_wave_source_y, &s->wave_source_y, 1, 0, e->length[1]) &&
         check_within(run, KEY_wave_source_z, &s->wave_source_z, 1, -fabs(e->height), e->depth) &&
         check_within(run, KEY_output_receiver_x, s->output_receiver_x.values,
                      s->output_receiver_x.count, 0, e->length[0]) &&
         check_within(run, KEY_output_receiver_y, s->output_receiver_y.values,
                      s->output_receiver_y.count, 0, e->length[1]) &&
         check_within(run, KEY_output_receiver_depth, s->output_receiver_depth.values,
                      s->output_receiver_depth.count, 0, e->depth + fabs(e->height)) &&
         (!s->output_seismograms[0] || ranks.rank > 0 || output_possible(s->output_seismograms)) &&
         (!s->output_snapshots[0] || snapshots_possible(run));
}

Times apply_wave_operator(Run *run, double *from, double *to) {
  Operands op = run->block.op;
  op.u = from;
  op.lu = to;
  return apply_operator(run, &op, true);
}

static ShapeArguments describe_shape(const Run *run, double *field, Shape shape, double time) {
  const Settings *s = &run->deck.settings;
  return (ShapeArguments){run->recipe.earth,
                          run->block,
                          field,
                          shape,
                          time,
                          {s->wave_source_x, s->wave_source_y, s->wave_source_z},
                          s->wave_source_width};
}

void set_shape(const Run *run, double *field, Shape shape, double time) {
  ShapeArguments arguments = describe_shape(run, field, shape, time);
  set_field(&arguments, stored_box(&run->block.op));
  halo_poison(run->halo, field);
}

static bool choose_step(Run *run, Wave *wave) {
  const Settings *s = &run->deck.settings;
  // Cut to four digits, so that the order of the sums behind the eigenvalue cannot change it.
  double dt = s->wave_cfl * sqrt(12 / wave->radius), digit = pow(10, floor(log10(dt)) - 3);
  dt = floor(dt / digit) * digit;
  double steps = s->wave_steps == UNSET ? ceil(s->wave_end_time / dt) : s->wave_steps;
  if (!(steps <= MOST_STEPS))
    return deck_fail(&run->deck, KEY_wave_end_time, "needs more than %d steps of %g", MOST_STEPS,
                     dt);
  wave->steps = (int)steps;
  wave->dt = s->wave_steps == UNSET ? s->wave_end_time / steps : dt;
  return true;
}

static void account(Wave *wave, Times times) {
  wave->halo_ms += times.halo_ms;
  wave->boundary_ms += times.boundary_ms;
  for (int kernel = 0; kernel < CLASSIC_KERNELS; kernel++)
    wave->stencil_ms += times.kernel_ms[kernel];
}

// Gives the energy, but for a constant factor.
static double take_step(Run *run, Wave *wave) {
  account(wave, apply_wave_operator(run, wave->u, wave->wu));
  account(wave, apply_wave_operator(run, wave->wu, wave->wwu));
  StepArguments step = {run->block.op,
                        wave->previous,
                        wave->u,
                        wave->wu,
                        wave->wwu,
                        wave->dt,
                        wave->taken == 0 && run->deck.settings.wave_initial == PULSE};
  device->mark(0);
  double energy = step_field(&step, moving_box(&run->block.op)).sum[0];
  device->mark(1);
  wave->update_ms += device->elapsed_ms(0, 1);
  wave->previous = wave->u;
  wave->u = step.previous;
  wave->taken++;
  return reduced(energy, SUM);
}

static bool watch_energy(Run *run, Wave *wave, double energy) {
  if (wave->taken == 1) wave->first_energy = energy;
  if (wave->first_energy == 0)
    return deck_fail(&run->deck, KEY_wave_source_width,
                     "is so small that the pulse misses every point that moves");
  double drift = fabs(energy / wave->first_energy - 1);
  if (!(drift <= wave->drift)) wave->drift = drift;
  // A stable step keeps the energy positive as well as constant.
  if (!(drift <= MOST_DRIFT && energy > 0))
    fail_check(run, json_sprintf("the wave blew up at step %d, with wave.cfl = %g; lower it",
                                 wave->taken, run->deck.settings.wave_cfl));
  return true;
}

static void march(Run *run, Wave *wave, Receivers *receivers) {
  const Settings *s = &run->deck.settings;
  long snapshots = s->output_snapshots[0] ? s->output_snapshot_count : 0;
  Progress progress = start_progress("step", wave->steps);
  record_receivers(receivers, wave->u, 0);
  while (wave->taken < wave->steps && agree()) {
    double energy = take_step(run, wave), time = wave->taken * wave->dt;
    if (!agree() || !watch_energy(run, wave, energy) || !run->verified) break;
    record_receivers(receivers, wave->u, time);
    if (wave->taken * snapshots / wave->steps > (wave->taken - 1) * snapshots / wave->steps)
      write_snapshot(run, wave->u, wave->taken, time);
    show_progress(&progress, wave->taken);
  }
  end_progress(&progress);
}

// In the inner product's norm, with the density taken as 1.
static double error_of(const Run *run, const Wave *wave) {
  if (run->deck.settings.wave_initial != EXACT) return NAN;
  ShapeArguments exact = describe_shape(run, wave->u, EXACT, wave->taken * wave->dt);
  return sqrt(reduced(compare_field(&exact, moving_box(&run->block.op)).sum[0], SUM) /
              run->recipe.earth.density[0]);
}

static json_t *describe_wave(const Run *run, const Wave *wave, double asymmetry,
                             json_t *receivers) {
  double ms[] = {wave->stencil_ms + wave->halo_ms + wave->boundary_ms + wave->update_ms,
                 wave->stencil_ms, wave->halo_ms, wave->boundary_ms, wave->update_ms};
  const char *names[] = {"step_ms", "stencil_ms", "halo_ms", "boundary_ms", "update_ms"};
  reduce_all(ms, COUNT_OF(ms), MAXIMUM);
  json_t *object =
      json_pack("{so si so so so so so so}", "dt", number(wave->dt), "steps", wave->taken,
                "end_time", number(wave->taken * wave->dt), "spectral_radius", number(wave->radius),
                "asymmetry", number(asymmetry), "energy_drift", number(wave->drift), "error_l2",
                number(error_of(run, wave)), "receivers", receivers);
  for (int n = 0; n < COUNT_OF(ms); n++) put(object, names[n], number(ms[n] / wave->taken));
  return object;
}

bool propagate_wave(Run *run) {
  const Block *block = &run->block;
  Spectrum spectrum = estimate_spectrum(run);
  if (!agree()) return false;
  if (!(spectrum.asymmetry <= MOST_ASYMMETRY)) {
    fail_check(run,
               json_sprintf("the operator is not symmetric: it is off by %g", spectrum.asymmetry));
    return true;
  }
  Wave wave = {component_of(block, U), component_of(block, LU), component_of(block, COMPONENTS),
               component_of(block, COMPONENTS + 3), .radius = spectrum.radius};
  if (!choose_step(run, &wave)) return false;
  Shape initial = run->deck.settings.wave_initial;
  set_shape(run, wave.u, initial, 0);
  set_shape(run, wave.previous, initial == EXACT ? EXACT : STILL, -wave.dt);
  Receivers receivers;
  json_t *places = open_receivers(&receivers, run);
  march(run, &wave, &receivers);
  close_receivers(&receivers, agree() && run->verified);
  put(run->report, "wave", describe_wave(run, &wave, spectrum.asymmetry, places));
  return true;
}
