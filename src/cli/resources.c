#include "base/failure.h"
#include "base/json.h"
#include "cli/commands.h"
#include "report/resource_text.h"
#include "report/side_by_side.h"
#include "resources/binaries/containers.h"
#include "resources/changes.h"
#include "resources/gate.h"
#include "resources/own.h"
#include "resources/pairing.h"
#include "resources/rows.h"
#include <stdlib.h>
#include <string.h>

static int count_kernels(const Findings *findings, int first) {
  int count = 0;
  for (int n = first; n < findings->usages.count; n++)
    count += is_listed(findings->usages.items[n]);
  return count;
}

static size_t count_places(const Findings *findings) {
  return json_array_size(findings->pressure) + json_array_size(findings->lines);
}

// Among several files, a host's object without GPU code is only noted.
static json_t *read_files(Findings *findings, const char *const *paths, int count) {
  for (int n = 0; n < count && !failure.code; n++) {
    int first = findings->usages.count, notes = findings->notes.count;
    size_t places = count_places(findings);
    read_resource_file(findings, paths[n]);
    bool has_kernels = count_kernels(findings, first) > 0;
    if (!has_kernels && findings->notes.count == notes && !findings->arch)
      note_file(findings, NO_KERNEL_FOUND);
    else if (has_kernels && wants_places(findings) && !findings->pattern && !findings->arch &&
             count_places(findings) == places)
      note_file(findings,
                "it has no machine code, which --where and --annotate need; give the object file");
  }
  if (count_kernels(findings, 0) == 0 && (findings->notes.count || !findings->arch))
    fail(BAD_INPUT, "%s", findings->notes.count ? findings->notes.items[0] : NO_KERNEL_FOUND);
  return rows_of(findings);
}

static json_t *read_own(Findings *findings) {
  json_t *all = built_resources(), *rows = json_array(), *row;
  size_t n;
  json_array_foreach(all, n, row) {
    if (wants_kernel(findings, text_in(row, "kernel"), text_in(row, "arch")))
      json_array_append(rows, row);
  }
  if (json_array_size(all) == 0)
    add_text(&findings->notes,
             "this build has no GPU kernels; name a file, or build with ENABLE_HIP or ENABLE_CUDA");
  else if (wants_places(findings))
    read_resource_file(findings, "/proc/self/exe");
  json_decref(all);
  return rows;
}

static Findings start_findings(const Options *options) {
  return (Findings){
      .pattern = options->kernel, .arch = options->arch, .outputs = {options->json, options->csv}};
}

// Gives the pairs. The baseline's doubts count too, since its kernels may be any of the new ones.
static json_t *compare_with_baseline(json_t *report, Findings *findings, const Options *options) {
  Findings old = start_findings(options);
  json_t *baseline = read_files(&old, &options->baseline, 1);
  const json_t *rows = json_object_get(report, "resources");
  for (int n = 0; n < old.doubts.count; n++) keep_doubt(findings, old.doubts.items[n]);
  json_t *pairs =
      pair_rows(baseline, rows, all_name_their_arch(baseline) && all_name_their_arch(rows));
  int matched;
  put(report, "changes", changes_in(pairs, &matched));
  put(report, "matched", json_integer(matched));
  if (matched == 0)
    fail(BAD_INPUT, "%s: it has none of these kernels on the same architecture", options->baseline);
  json_decref(baseline);
  free_findings(&old);
  return pairs;
}

static void judge(const Gate *gate, json_t *report) {
  Texts failures = failures_of(gate);
  put(report, "gate",
      json_pack("{sb so}", "passed", failures.count == 0, "failures", texts_as_json(&failures)));
  char *message = new_text("%s", "");
  for (int n = 0; n < failures.count && strlen(message) < sizeof failure.message; n++) {
    char *longer = new_text("%s%s%s", message, n ? "\n  " : "", failures.items[n]);
    free(message);
    message = longer;
  }
  if (failures.count) fail(CHECK_FAILED, "%s", message);
  free(message);
  free_texts(&failures);
}

static bool may_hide_spills(const json_t *rows) {
  for (size_t n = 0; n < json_array_size(rows); n++) {
    const json_t *row = json_array_get(rows, n);
    if (number_in(row, "agprs") > 0 && isnan(number_in(row, "agpr_spills"))) return true;
  }
  return false;
}

static void refuse_no_kernels(const Options *options) {
  if (options->kernel)
    fail(BAD_INPUT, "no kernel's name matches %s%s%s", options->kernel, options->arch ? " on " : "",
         options->arch ? options->arch : "");
  if (options->arch) fail(BAD_INPUT, "there is no kernel for %s", options->arch);
  if (options->check) fail(BAD_INPUT, "there is no kernel to check; name a file");
}

static json_t *wanted_array(json_t *report, const char *name) {
  put(report, name, json_array());
  return json_incref(json_object_get(report, name));
}

json_t *resources_command(const Options *options) {
  Gate gate = {
      .judged = parse_gate(options->gate), .checks = options->check, .baseline = options->baseline};
  if (options->gate && !gate.checks && !gate.baseline)
    fail(BAD_INPUT, "--gate says what --check or --baseline judges; give one of them");
  if (failure.code) return NULL;
  Findings findings = start_findings(options);
  json_t *report = new_report(), *pairs = NULL;
  put(report, "resources", json_null());
  if (options->where) {
    findings.sites = wanted_array(report, "sites");
    findings.pressure = wanted_array(report, "pressure");
    findings.arrays = wanted_array(report, "arrays");
  }
  if (options->annotate) findings.lines = wanted_array(report, "lines");
  json_t *rows = options->files.count
                     ? read_files(&findings, options->files.items, options->files.count)
                     : read_own(&findings);
  put(report, "resources", rows);
  if (json_array_size(rows) == 0) refuse_no_kernels(options);
  if (options->baseline && !failure.code) pairs = compare_with_baseline(report, &findings, options);
  if (options->table) put(report, "table", side_by_side(rows));
  if (may_hide_spills(rows))
    add_text(
        &findings.notes,
        "AGPRs may hold spills that the compiler does not count; give the object file to see them");
  if (findings.notes.count) put(report, "notes", texts_as_json(&findings.notes));
  put(report, "doubts", texts_as_json(&findings.doubts));
  gate.rows = rows;
  gate.pairs = pairs;
  gate.changes = json_object_get(report, "changes");
  gate.doubts = &findings.doubts;
  if (failure.code) {
    json_decref(report);
    report = NULL;
  } else if (gate.checks || gate.baseline) {
    judge(&gate, report);
  }
  json_decref(pairs);
  free_findings(&findings);
  return report;
}

void show_resources(const Options *options, const json_t *report, bool has_standard_output) {
  bool hides_helpers = options->files.count == 0 && !options->kernel && !options->all;
  if (options->warn)
    warn_of_spills(stderr, report);
  else if (has_standard_output)
    print_resources(stdout, report, hides_helpers);
}
