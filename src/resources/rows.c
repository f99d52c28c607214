#include "resources/rows.h"
#include "base/json.h"
#include "base/portable.h"
#include "resources/causes.h"
#include "resources/names.h"
#include "resources/occupancy.h"
#include "resources/scan.h"

static json_t *known(int figure) { return figure == UNKNOWN ? json_null() : json_integer(figure); }

static json_t *known_flag(int figure) {
  return figure == UNKNOWN ? json_null() : json_boolean(figure);
}

// Fields that 1.1.0 lacked. They come last, since CSV columns are only added at the end.
static const struct {
  const char *field;
  Figure figure;
  bool is_flag;
} later_fields[] = {{"dynamic_stack", DYNAMIC_STACK, true},
                    {"makes_calls", MAKES_CALLS, true},
                    {"block_threads", BLOCK_THREADS, false},
                    {"code_bytes", CODE_BYTES, false}};

static json_t *waves_as_json(double waves) {
  return waves == floor(waves) ? whole_number(waves) : number(waves);
}

static int agpr_spills_of(const Usage *usage) {
  bool has_none =
      usage->figures[AGPRS] == 0 || (after(usage->arch, "gfx") && !has_agprs(usage->arch));
  return has_none ? 0 : usage->figures[AGPR_SPILLS];
}

json_t *usage_as_json(const Usage *usage) {
  char *name = readable_name(usage->symbol);
  json_t *row = json_pack("{so sn sn so}", "kernel", text_as_json(name), "variant", "for_study",
                          "arch", text_as_json(usage->arch[0] ? usage->arch : NULL));
  free(name);
  for (int f = 0; f < REPORTED_FIGURES; f++) {
    put(row, figure_fields[f], known(f == AGPR_SPILLS ? agpr_spills_of(usage) : usage->figures[f]));
    if (f == SPILLS) put(row, "spill_unit", json_string(usage->is_nvidia ? "bytes" : "VGPRs"));
  }
  Occupancy occupancy = occupancy_of(usage);
  bool is_stated = !isnan(usage->stated_occupancy) && !usage->is_function;
  put(row, "occupancy", waves_as_json(is_stated ? usage->stated_occupancy : occupancy.waves));
  put(row, "limited_by", text_as_json(occupancy.limited_by));
  put(row, "registers_to_next_wave", known(occupancy.registers_to_next));
  put(row, "is_function", json_boolean(usage->is_function));
  put(row, "file", json_null());
  for (int n = 0; n < COUNT_OF(later_fields); n++)
    put(row, later_fields[n].field,
        (later_fields[n].is_flag ? known_flag : known)(usage->figures[later_fields[n].figure]));
  Diagnosis diagnosis = diagnose(usage);
  put(row, "cause", text_as_json(diagnosis.cause));
  put(row, "advice", text_as_json(diagnosis.advice));
  free(diagnosis.advice);
  // What a report says stands, and what an earlier release left out is filled in where it can be.
  json_object_update_existing(row, usage->stored);
  put(row, "file", text_as_json(usage->file));
  return row;
}

static bool any_wanted_kernel_may_call(const Findings *findings) {
  for (int n = 0; n < findings->usages.count; n++) {
    const Usage *usage = findings->usages.items[n];
    if (!usage->is_function && usage->figures[MAKES_CALLS] != 0 &&
        wants_kernel(findings, usage->symbol, usage->arch))
      return true;
  }
  return false;
}

// A function's spills are those of the kernels that call it, so it is chosen with them.
static bool is_wanted(const Findings *findings, const Usage *usage, bool may_be_called) {
  if (wants_kernel(findings, usage->symbol, usage->arch)) return true;
  if (usage->caller) return wants_kernel(findings, usage->caller, usage->arch);
  return usage->is_function && may_be_called && wants_arch(findings, usage->arch);
}

json_t *rows_of(const Findings *findings) {
  bool may_be_called = any_wanted_kernel_may_call(findings);
  json_t *rows = json_array();
  for (int n = 0; n < findings->usages.count; n++) {
    const Usage *usage = findings->usages.items[n];
    if (is_listed(usage) && is_wanted(findings, usage, may_be_called))
      json_array_append_new(rows, usage_as_json(usage));
  }
  return rows;
}

static int stored_figure(const json_t *row, const char *field) {
  const json_t *value = json_object_get(row, field);
  double figure = json_is_boolean(value) ? json_is_true(value) : number_in(row, field);
  return figure >= 0 && figure < 1e9 ? (int)figure : UNKNOWN;
}

void add_stored_row(Findings *findings, json_t *row) {
  char arch[ARCH_SIZE];
  copy_arch(arch, text_in(row, "arch"));
  Usage *usage = new_usage(findings, new_text("%s", text_in(row, "kernel")), arch,
                           strcmp(text_in(row, "spill_unit"), "bytes") == 0);
  for (int f = 0; f < REPORTED_FIGURES; f++)
    usage->figures[f] = stored_figure(row, figure_fields[f]);
  for (int n = 0; n < COUNT_OF(later_fields); n++)
    usage->figures[later_fields[n].figure] = stored_figure(row, later_fields[n].field);
  usage->may_spill = true; // or it would have had no row
  usage->is_function = json_is_true(json_object_get(row, "is_function"));
  usage->stored = json_incref(row);
}
