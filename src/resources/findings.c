#include "resources/findings.h"
#include "base/failure.h"
#include "base/paths.h"
#include "device/targets.h"
#include "resources/names.h"
#include <math.h>
#include <stdarg.h>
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
  *usage = (Usage){.number = findings->usages.count,
                   .symbol = symbol,
                   .file = findings->file,
                   .is_nvidia = is_nvidia,
                   .stated_occupancy = NAN};
  snprintf(usage->arch, sizeof usage->arch, "%s", arch);
  for (int f = 0; f < FIGURE_COUNT; f++) usage->figures[f] = UNKNOWN;
  APPEND(&findings->usages) = usage; // NOLINT(bugprone-sizeof-expression): a list of pointers
  return usage;
}

static bool is_recent(const Texts *texts, const char *text) {
  enum { RECENT = 8 };
  for (int n = max_int(texts->count - RECENT, 0); n < texts->count; n++)
    if (strcmp(texts->items[n], text) == 0) return true;
  return false;
}

static void add_once(Texts *texts, const char *text) {
  if (!is_recent(texts, text)) add_text(texts, "%s", text);
}

static char *about_file(const Findings *findings, const char *note) {
  const char *file = findings->file ? findings->file : "this program";
  return findings->member ? new_text("%s(%s): %s", file, findings->member, note)
                          : new_text("%s: %s", file, note);
}

void note_file(Findings *findings, const char *note) {
  char *text = about_file(findings, note);
  add_once(&findings->notes, text);
  free(text);
}

void keep_doubt(Findings *findings, const char *doubt) {
  add_once(&findings->notes, doubt);
  add_once(&findings->doubts, doubt);
}

void doubt_file(Findings *findings, const char *format, ...) {
  char sentence[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  char *text = about_file(findings, sentence);
  keep_doubt(findings, text);
  free(text);
}

bool may_read(const Findings *findings, const char *path) {
  for (int n = 0; n < COUNT_OF(findings->outputs); n++)
    if (findings->outputs[n] && same_file(findings->outputs[n], path))
      return fail(BAD_INPUT, "%s is an input, and would be overwritten", findings->outputs[n]);
  return true;
}

// A name without features, such as :xnack- or the a of sm_90a, takes in those with any.
bool wants_arch(const Findings *findings, const char *arch) {
  if (!findings->arch || !*arch) return true;
  size_t length = strlen(findings->arch);
  return strncmp(arch, findings->arch, length) == 0 &&
         strchr(sm_number(arch) ? "af" : ":", arch[length]);
}

bool wants_kernel(const Findings *findings, const char *symbol, const char *arch) {
  return wants_arch(findings, arch) && name_matches(findings->pattern, symbol);
}

static bool spills(const Usage *usage) {
  const int *figures = usage->figures;
  return figures[SPILLS] > 0 || figures[SGPR_SPILLS] > 0 || figures[AGPR_SPILLS] > 0;
}

bool is_listed(const Usage *usage) {
  // Before NVIDIA's link, a kernel's scratch leaves out that of the functions that it calls.
  bool has_own_stack = usage->is_nvidia && usage->figures[SCRATCH_BYTES] > 0;
  return !usage->is_tangled &&
         (!usage->is_function || spills(usage) || usage->may_spill || has_own_stack);
}

void free_findings(Findings *findings) {
  for (int n = 0; n < findings->usages.count; n++) {
    Usage *usage = findings->usages.items[n];
    free(usage->symbol);
    free(usage->caller);
    json_decref(usage->stored);
    free(usage);
  }
  free(findings->usages.items);
  json_decref(findings->sites);
  json_decref(findings->pressure);
  json_decref(findings->arrays);
  json_decref(findings->lines);
  json_decref(findings->sources);
  free_texts(&findings->notes);
  free_texts(&findings->doubts);
}
