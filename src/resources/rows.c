#include "resources/rows.h"
#include "base/json.h"
#include "resources/names.h"
#include "resources/occupancy.h"
#include "resources/scan.h"

static json_t *known(int figure) { return figure == UNKNOWN ? json_null() : json_integer(figure); }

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
  // What a report says stands, and what an earlier release left out is filled in where it can be.
  json_object_update_existing(row, usage->stored);
  put(row, "file", text_as_json(usage->file));
  return row;
}

json_t *rows_of(const Findings *findings) {
  json_t *rows = json_array();
  for (int n = 0; n < findings->usages.count; n++) {
    const Usage *usage = findings->usages.items[n];
    if (is_listed(usage) && name_matches(findings->pattern, usage->symbol))
      json_array_append_new(rows, usage_as_json(usage));
  }
  return rows;
}

void add_stored_row(Findings *findings, json_t *row) {
  char arch[ARCH_SIZE];
  copy_arch(arch, text_in(row, "arch"));
  Usage *usage = new_usage(findings, new_text("%s", text_in(row, "kernel")), arch,
                           strcmp(text_in(row, "spill_unit"), "bytes") == 0);
  for (int f = 0; f < REPORTED_FIGURES; f++) {
    double figure = number_in(row, figure_fields[f]);
    if (figure >= 0 && figure < 1e9) usage->figures[f] = (int)figure;
  }
  usage->is_function = json_is_true(json_object_get(row, "is_function"));
  usage->stored = json_incref(row);
}
