#include "wave/time_step.h"
#include "wave/lanczos.h"

#define MOST_ASYMMETRY 1e-10
#define STABILITY_LIMIT 12 // of dt^2 times the largest eigenvalue

static bool fit_steps(const Run *run, TimeStep *step) {
  const Settings *s = run->settings;
  // Cut to four digits, so that the order of the sums behind the eigenvalue cannot change it.
  double dt = s->wave_cfl * sqrt(STABILITY_LIMIT / step->spectral_radius);
  double digit = pow(10, floor(log10(dt)) - 3);
  dt = floor(dt / digit) * digit;
  double steps = s->wave_steps == UNSET ? ceil(s->wave_end_time / dt) : s->wave_steps;
  if (!(steps <= MOST_STEPS))
    return deck_fail(run->deck, KEY_wave_end_time, "needs more than %d steps of %g", MOST_STEPS,
                     dt);
  step->steps = (int)steps;
  step->dt = s->wave_steps == UNSET ? s->wave_end_time / steps : dt;
  return true;
}

// True once the iterations allow a verdict.
static bool judge_step(const Lanczos *lanczos, TimeStep *step, Verdict *verdict) {
  const Run *run = lanczos->run;
  *step = (TimeStep){
      .dt = NAN, .spectral_radius = largest_eigenvalue(lanczos), .asymmetry = lanczos->asymmetry};
  if (!(step->asymmetry <= MOST_ASYMMETRY)) {
    add_text(&verdict->failures, "the operator is not symmetric: it is off by %g", step->asymmetry);
    return true;
  }
  if (!fit_steps(run, step)) return true;
  double limit = STABILITY_LIMIT / (step->dt * step->dt), cfl = run->settings->wave_cfl;
  if (spectrum_is_below(lanczos, limit)) return true;
  if (step->spectral_radius >= limit)
    add_text(
        &verdict->failures,
        "a time step of %g is unstable, since the limit is %g; lower wave.cfl from %g to below 1",
        step->dt, sqrt(STABILITY_LIMIT / step->spectral_radius), cfl);
  else if (lanczos->exhausted || lanczos->size == MOST_LANCZOS_STEPS)
    add_text(&verdict->failures,
             "with wave.cfl = %g the time step is too near the limit to be shown stable", cfl);
  return !holds_so_far(verdict);
}

bool choose_time_step(const Run *run, TimeStep *step, Verdict *verdict) {
  Lanczos lanczos = start_lanczos(run);
  int size = run->settings->wave_lanczos_steps;
  while (continue_lanczos(&lanczos, size) && !judge_step(&lanczos, step, verdict))
    size = min_int(size + size / 4, MOST_LANCZOS_STEPS);
  end_lanczos(&lanczos);
  return agree();
}
