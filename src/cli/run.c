#include "cli/run.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "deck/rules.h"
#include "report/run_json.h"
#include "report/sweep_rows.h"

// Names the phase for a profiler.
#define PHASE(name, work) end_phase((start_phase(name) && (work)))

static bool start_phase(const char *name) {
  device->range(name);
  return true;
}

static bool end_phase(bool done) {
  device->range(NULL);
  return done;
}

static bool measure(Run *run, const Deck *deck, Outcome *o) {
  if (!PHASE("set-up", set_up_run(run, deck, &o->machine)) ||
      !PHASE("tuning", choose_kernel(run, &o->trials)) ||
      !PHASE("verification", check_operator(run, &o->norms, &o->verdict)) ||
      !PHASE("timing", time_operator(run, &o->timing, &o->verdict)))
    return false;
  o->has_wave = deck->settings.run_mode == WAVE && holds_so_far(&o->verdict);
  return !o->has_wave || PHASE("wave", propagate_wave(run, &o->wave, &o->verdict));
}

static bool settle(Deck *deck, Texts *notes) {
  if (!deck_resolve(deck, notes)) return false;
  int backend = choose_backend(deck, notes);
  return backend != UNSET && deck_fit_machine(deck, backend, ranks.size, notes);
}

json_t *run_deck(const Deck *given) {
  Deck deck = *given;
  Outcome outcome = {0};
  Run run = {0};
  json_t *report = NULL;
  if (settle(&deck, &outcome.notes) && open_machine(&outcome.machine, &deck, &outcome.notes) &&
      measure(&run, &deck, &outcome)) {
    report = run_as_json(&run, &outcome);
    if (!holds_so_far(&outcome.verdict))
      fail(CHECK_FAILED, "verification failed: %s", outcome.verdict.failures.items[0]);
  }
  end_run(&run);
  free(outcome.machine.seats);
  free(outcome.trials.items);
  free_texts(&outcome.notes);
  free_texts(&outcome.verdict.failures);
  return report;
}

json_t *run_command(const Options *options) {
  Deck deck;
  char *text;
  json_t *report = NULL;
  if (load_deck(options, &deck, &text) && check_wave_outputs(options, &deck))
    report = run_deck(&deck);
  if (report) put(report, "summary", json_pack("[o]", summary_of(report, &failure)));
  free(text);
  return report;
}
