#include "base/failure.h"
#include "base/json.h"
#include "bench/probes/probes.h"
#include "cli/commands.h"
#include "report/run_json.h"
#include "report/table.h"
#include "report/text.h"

static bool check_keys(const Deck *deck) {
  for (KeyNumber key = 0; key < KEY_COUNT; key++)
    if (deck->line[key] && key != KEY_run_backend && key != KEY_run_device &&
        key != KEY_run_repeats && key != KEY_run_warmup)
      return deck_fail(deck, key, "would be ignored by probe");
  return true;
}

static json_t *probes_as_json(const ProbeResults *results) {
  json_t *rows = json_array();
  for (const ProbeResult *r = results->items; r < results->items + results->count; r++)
    json_array_append_new(rows, json_pack("{ss ss? so so so ss sb}", "name", r->name, "form",
                                          r->form, "bytes", whole_number(r->bytes), "median_ms",
                                          number(r->median_ms), "rate", number(r->rate), "unit",
                                          r->unit, "verified", r->verified));
  return rows;
}

json_t *probe_command(const Options *options) {
  Deck deck;
  char *text;
  Texts notes = {0};
  Machine machine = {0};
  ProbeResults results = {0};
  json_t *report = NULL;
  if (load_deck(options, &deck, &text) && check_keys(&deck) &&
      choose_backend(&deck, &notes) != UNSET && open_machine(&machine, &deck, &notes))
    run_probes(&deck.settings, &machine, &results);
  if (agree() || failure.code == CHECK_FAILED) {
    report = new_report();
    put(report, "notes", texts_as_json(&notes));
    add_machine(report, &machine);
    put(report, "probes", probes_as_json(&results));
  }
  free(results.items);
  free(machine.seats);
  free_texts(&notes);
  return report;
}

void print_probes(FILE *file, const json_t *report) {
  static const Column columns[] = {{"name", "probe", 0},        {"form", "form", 0},
                                   {"bytes", "bytes moved", 0}, {"median_ms", "ms", 5},
                                   {"rate", "rate", 1},         {"unit", "unit", 0},
                                   {"verified", "verified", 0}, {0}};
  print_machine(file, report);
  fputc('\n', file);
  print_table(file, json_object_get(report, "probes"), columns);
}
