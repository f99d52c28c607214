#include "bench/run.h"
#include "report/json.h"

void fail_check(Run *run, json_t *reason) {
  run->verified = false;
  json_array_append_new(json_object_get(json_object_get(run->report, "verify"), "failures"),
                        reason);
}

static bool phase(Run *run, const char *name, bool (*work)(Run *)) {
  device->range(name);
  work(run);
  device->range(NULL);
  return agree();
}

static void conclude(Run *run) {
  json_t *verify = json_object_get(run->report, "verify");
  const Settings *s = &run->deck.settings;
  bool checked = s->verify_points != NO_POINTS || !isnan(s->verify_sum_squares);
  put(verify, "passed", run->verified && !checked ? json_null() : json_boolean(run->verified));
  put(run->report, "deck", deck_as_json(&run->deck));
  put(run->report, "notes", json_incref(run->notes));
  if (!run->verified)
    fail(CHECK_FAILED, "verification failed: %s",
         json_string_value(json_array_get(json_object_get(verify, "failures"), 0)));
}

json_t *run_deck(const Deck *deck) {
  Run run = {.deck = *deck, .report = new_report(), .notes = json_array(), .verified = true};
  bool done =
      deck_resolve(&run.deck, run.notes) && choose_machine(&run) &&
      phase(&run, "set-up", set_up_problem) && phase(&run, "tuning", choose_kernels) &&
      phase(&run, "verification", check_operator) && phase(&run, "timing", time_operator) &&
      (run.deck.settings.run_mode != WAVE || !run.verified || phase(&run, "wave", propagate_wave));
  if (done) conclude(&run);
  halo_destroy(run.halo);
  device->release(run.block.memory, ON_DEVICE);
  json_decref(run.notes);
  if (done) return run.report;
  json_decref(run.report);
  return NULL;
}
