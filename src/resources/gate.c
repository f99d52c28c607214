#include "resources/gate.h"
#include "base/failure.h"
#include "base/json.h"
#include "resources/changes.h"
#include "resources/names.h"
#include "resources/occupancy.h"
#include "resources/pairing.h"
#include "resources/scan.h"

enum { NAME_COLUMNS = 60 };

static const struct {
  const char *field;
  unsigned gate;
} judged_fields[] = {{"spills", GATE_SPILLS},         {"sgpr_spills", GATE_SPILLS},
                     {"agpr_spills", GATE_SPILLS},    {"scratch_bytes", GATE_SCRATCH},
                     {"dynamic_stack", GATE_SCRATCH}, {"occupancy", GATE_OCCUPANCY}};

unsigned parse_gate(const char *list) {
  const char *words[] = {"spills", "scratch", "occupancy"};
  unsigned judged = list ? 0 : GATE_ALL;
  for (const char *at = list; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
    at = skip_blanks(at);
    unsigned bit = 0;
    for (int n = 0; n < COUNT_OF(words); n++) {
      const char *rest = after(at, words[n]);
      if (rest && (!*rest || *rest == ',')) bit = 1 << n;
    }
    if (!bit)
      fail(BAD_INPUT, "--gate takes a list of spills, scratch and occupancy, not \"%s\"", list);
    judged |= bit;
  }
  return judged;
}

// Rows that fail for one reason, of which the first is named.
typedef struct {
  int count;
  const json_t *row;
  const char *field;
} Tally;

static void tally(Tally *tally, const json_t *row, const char *field) {
  if (tally->count++ == 0) *tally = (Tally){1, row, field};
}

// Takes over `reason`.
static void report(Texts *failures, Tally tally, char *reason) {
  if (tally.count) {
    char *name = name_within(text_in(tally.row, "kernel"), NAME_COLUMNS);
    const char *arch = text_in(tally.row, "arch");
    add_text(failures, "%d kernel(s), such as %s%s%s, %s", tally.count, name, *arch ? " on " : "",
             arch, reason);
    free(name);
  }
  free(reason);
}

// Some figures are null because there is no such thing.
static bool is_unknown(const json_t *row, const char *field) {
  if (!isnan(number_in(row, field)) || strcmp(field, "dynamic_stack") == 0) return false;
  if (json_is_true(json_object_get(row, "is_function"))) return strcmp(field, "spills") == 0;
  bool is_nvidia = strcmp(text_in(row, "spill_unit"), "bytes") == 0;
  if (strcmp(field, "sgpr_spills") == 0) return !is_nvidia;
  if (strcmp(field, "agpr_spills") != 0) return true;
  double agprs = number_in(row, "agprs");
  return agprs > 0 || (isnan(agprs) && has_agprs(text_in(row, "arch")));
}

static bool is_bad(const json_t *row, unsigned judged) {
  return (judged & GATE_SPILLS && row_spills(row)) || (judged & GATE_SCRATCH && uses_scratch(row));
}

static const char *unknown_field(const json_t *row, unsigned judged) {
  for (int n = 0; n < COUNT_OF(judged_fields); n++)
    if (judged & judged_fields[n].gate && is_unknown(row, judged_fields[n].field))
      return judged_fields[n].field;
  return NULL;
}

static char *wants_figure(Tally unknown, const char *where) {
  return new_text("could not be checked, since %s is not known%s; give the linked program or the "
                  "object file, built by a current compiler, or leave the figure out with --gate",
                  unknown.field ? unknown.field : "", where);
}

// Without a baseline, occupancy only has to be above 0; and it need be known only if that is all.
static void check_rows(const Gate *gate, Texts *failures) {
  Tally unknown = {0}, unlaunchable = {0};
  int bad = 0;
  unsigned needed = gate->judged == GATE_OCCUPANCY ? gate->judged : gate->judged & ~GATE_OCCUPANCY;
  for (size_t n = 0; n < json_array_size(gate->rows); n++) {
    const json_t *row = json_array_get(gate->rows, n);
    if (is_bad(row, gate->judged))
      bad++;
    else if (unknown_field(row, needed))
      tally(&unknown, row, unknown_field(row, needed));
    if (gate->judged & GATE_OCCUPANCY && number_in(row, "occupancy") == 0)
      tally(&unlaunchable, row, NULL);
  }
  const char *what = !(gate->judged & GATE_SCRATCH)  ? "spill"
                     : !(gate->judged & GATE_SPILLS) ? "use scratch"
                                                     : "spill or use scratch";
  if (bad) add_text(failures, "%d of %zu kernels %s", bad, json_array_size(gate->rows), what);
  report(failures, unknown, wants_figure(unknown, ""));
  report(failures, unlaunchable, new_text("need more of the chip than one block can have"));
}

static unsigned gate_of(const char *field) {
  for (int n = 0; n < COUNT_OF(judged_fields); n++)
    if (strcmp(judged_fields[n].field, field) == 0) return judged_fields[n].gate;
  return 0;
}

static void judge_changes(const Gate *gate, Texts *failures) {
  int worse = 0;
  unsigned kinds = 0;
  bool spills_fell = false;
  for (size_t n = 0; n < json_array_size(gate->changes); n++) {
    const json_t *change = json_array_get(gate->changes, n);
    unsigned kind = gate_of(text_in(change, "figure"));
    bool is_worse = json_is_true(json_object_get(change, "worse"));
    spills_fell |= !is_worse && kind & (GATE_SPILLS | GATE_SCRATCH);
    worse += is_worse && kind & gate->judged;
    kinds |= is_worse ? kind & gate->judged : 0;
  }
  if (worse)
    add_text(failures, "%d figure(s) are worse than in %s%s", worse, gate->baseline,
             kinds == GATE_OCCUPANCY && spills_fell
                 ? ". Only occupancy fell, and so did spills; if that is the trade you want, judge "
                   "with --gate spills,scratch"
                 : "");
}

// Occupancy cannot fall unless something that it depends on grows.
static bool may_have_lost_occupancy(const json_t *before, const json_t *after) {
  const char *fields[] = {"registers", "agprs", "sgprs", "shared_bytes"};
  for (int n = 0; n < COUNT_OF(fields); n++)
    if (number_in(after, fields[n]) > number_in(before, fields[n])) return true;
  return is_unknown(after, "registers") && !is_unknown(before, "registers");
}

// The first figure that the pair leaves unjudged. One that is 0 now needs no baseline.
static const char *field_in_doubt(const json_t *before, const json_t *after, unsigned judged) {
  const char *unknown = unknown_field(after, judged & ~GATE_OCCUPANCY);
  if (unknown || !before) return unknown;
  for (int n = 0; n < COUNT_OF(judged_fields); n++) {
    const char *field = judged_fields[n].field;
    if (judged & judged_fields[n].gate & ~GATE_OCCUPANCY && is_unknown(before, field) &&
        number_in(after, field) > 0)
      return field;
  }
  bool can_compare = !is_unknown(before, "occupancy") && !is_unknown(after, "occupancy") &&
                     know_same_launch(before, after);
  return judged & GATE_OCCUPANCY && !can_compare && may_have_lost_occupancy(before, after)
             ? "occupancy"
             : NULL;
}

static void judge_pairs(const Gate *gate, Texts *failures) {
  Tally added = {0}, unbounded = {0}, unknown = {0};
  for (size_t n = 0; n < json_array_size(gate->pairs); n++) {
    const json_t *pair = json_array_get(gate->pairs, n);
    const json_t *before = side_of(pair, BEFORE), *after = side_of(pair, AFTER);
    if (!after) continue;
    const char *field = field_in_doubt(before, after, gate->judged);
    if (!before && is_bad(after, gate->judged))
      tally(&added, after, NULL);
    else if (gate->judged & GATE_SCRATCH && json_is_true(json_object_get(after, "dynamic_stack")))
      tally(&unbounded, after, NULL);
    else if (field)
      tally(&unknown, after, field);
  }
  report(failures, added, new_text("are not in %s, and spill or use scratch", gate->baseline));
  report(failures, unbounded,
         new_text("have a stack with no bound, which cannot be compared; remove the recursion or "
                  "the calls by pointer, or judge with --gate spills,occupancy"));
  report(failures, unknown, wants_figure(unknown, " in both builds"));
}

static void add_key(json_t *set, const char *chip, const char *name) {
  char *key = new_text("%s %s", chip, name);
  put(set, key, json_true());
  free(key);
}

static bool has_key(const json_t *set, const char *chip, const char *name) {
  char *key = new_text("%s %s", chip, name);
  bool is_there = json_object_get(set, key);
  free(key);
  return is_there;
}

// A kernel may be deleted. But one that is still built, only not for an architecture that it had,
// or an architecture with no kernel left, is code that the gate was not shown.
static void judge_architectures(const Gate *gate, Texts *failures) {
  json_t *built = json_object();
  for (size_t n = 0; n < json_array_size(gate->rows); n++) {
    const json_t *row = json_array_get(gate->rows, n);
    char *chip = chip_of(row);
    add_key(built, chip, text_in(row, "kernel"));
    add_key(built, "any", text_in(row, "kernel"));
    add_key(built, chip, "");
    free(chip);
  }
  Tally missing = {0};
  bool names_archs = all_name_their_arch(gate->rows);
  for (size_t n = 0; n < json_array_size(gate->pairs); n++) {
    const json_t *pair = json_array_get(gate->pairs, n), *before = side_of(pair, BEFORE);
    if (side_of(pair, AFTER) || json_is_true(json_object_get(before, "is_function"))) continue;
    char *chip = chip_of(before);
    const char *name = text_in(before, "kernel");
    if ((names_archs && *chip && !has_key(built, chip, "")) ||
        (has_key(built, "any", name) && !has_key(built, chip, name)))
      tally(&missing, before, NULL);
    free(chip);
  }
  report(failures, missing,
         new_text("could not be checked, since that architecture of %s is missing; give its files "
                  "too, or choose one with --arch",
                  gate->baseline));
  json_decref(built);
}

// Without architectures, only one of each name can be paired with certainty.
static void judge_pairing(const Gate *gate, Texts *failures) {
  const char *only = NULL;
  bool has_several = false, has_unnamed = false;
  for (size_t n = 0; n < 2 * json_array_size(gate->pairs); n++) {
    const json_t *row = side_of(json_array_get(gate->pairs, n / 2), (int)(n % 2));
    if (!row || json_is_true(json_object_get(row, "is_function"))) continue;
    const char *arch = text_in(row, "arch");
    has_unnamed |= !*arch;
    if (!only && *arch) only = arch;
    has_several |= *arch && strncmp(arch, only, strcspn(only, ":")) != 0;
  }
  if (has_several && has_unnamed)
    add_text(failures, "some kernels could not be checked, since a log does not say which of the "
                       "architectures they are for; compile with -v, or give the object files");
}

Texts failures_of(const Gate *gate) {
  Texts failures = {0};
  if (gate->checks) check_rows(gate, &failures);
  if (gate->baseline) {
    judge_changes(gate, &failures);
    judge_pairs(gate, &failures);
    judge_architectures(gate, &failures);
    judge_pairing(gate, &failures);
  }
  for (int n = 0; n < gate->doubts->count; n++)
    add_text(&failures, "some code could not be checked: %s", gate->doubts->items[n]);
  return failures;
}
