#include "resources/findings.h"
#include "base/failure.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const figure_fields[REPORTED_FIGURES] = {[REGISTERS] = "registers",
                                                     [AGPRS] = "agprs",
                                                     [SGPRS] = "sgprs",
                                                     [SPILLS] = "spills",
                                                     [SGPR_SPILLS] = "sgpr_spills",
                                                     [AGPR_SPILLS] = "agpr_spills",
                                                     [SCRATCH_BYTES] = "scratch_bytes",
                                                     [SHARED_BYTES] = "shared_bytes"};

Usage *new_usage(Findings *findings, char *symbol, const char *arch, bool is_nvidia) {
  Usage *usage = allocate(1, sizeof *usage);
  *usage = (Usage){
      .symbol = symbol, .file = findings->file, .is_nvidia = is_nvidia, .stated_occupancy = NAN};
  snprintf(usage->arch, sizeof usage->arch, "%s", arch);
  for (int f = 0; f < FIGURE_COUNT; f++) usage->figures[f] = UNKNOWN;
  APPEND(&findings->usages) = usage; // NOLINT(bugprone-sizeof-expression): a list of pointers
  return usage;
}

void note_file(Findings *findings, const char *note) {
  char *text = new_text("%s: %s", findings->file ? findings->file : "this program", note);
  for (int n = findings->notes.count - 1; n >= 0 && n >= findings->notes.count - 8; n--)
    if (strcmp(findings->notes.items[n], text) == 0) {
      free(text);
      return;
    }
  append_text(&findings->notes, text);
}

static bool spills(const Usage *usage) {
  const int *figures = usage->figures;
  return figures[SPILLS] > 0 || figures[SGPR_SPILLS] > 0 || figures[AGPR_SPILLS] > 0;
}

bool is_listed(const Usage *usage) {
  return !usage->is_tangled && (!usage->is_function || spills(usage));
}

void free_findings(Findings *findings) {
  for (int n = 0; n < findings->usages.count; n++) {
    Usage *usage = findings->usages.items[n];
    free(usage->symbol);
    json_decref(usage->stored);
    free(usage);
  }
  free(findings->usages.items);
  json_decref(findings->sites);
  json_decref(findings->pressure);
  free_texts(&findings->notes);
}
