#include "base/failure.h"
#include "base/json.h"
#include "cli/commands.h"
#include "resources/binaries/containers.h"
#include "resources/changes.h"
#include "resources/names.h"
#include "resources/own.h"
#include "resources/rows.h"
#include <stdlib.h>
#include <string.h>

static int count_kernels(const Findings *findings, int first) {
  int count = 0;
  for (int n = first; n < findings->usages.count; n++) {
    const Usage *usage = findings->usages.items[n];
    count += is_listed(usage);
  }
  return count;
}

// Among several files, one without kernels is only noted.
static json_t *read_files(Findings *findings, const char *const *paths, int count) {
  for (int n = 0; n < count && !failure.code; n++) {
    int first = findings->usages.count, notes = findings->notes.count;
    size_t peaks = json_array_size(findings->pressure);
    read_resource_file(findings, paths[n]);
    if (count_kernels(findings, first) == 0 && findings->notes.count == notes)
      note_file(findings,
                "no kernel found. Give a binary with GPU code, AMDGPU assembly, a report, or what "
                "clang -Rpass-analysis=kernel-resource-usage or nvcc -Xptxas -v prints");
    else if (findings->sites && !findings->pattern && count_kernels(findings, first) > 0 &&
             json_array_size(findings->pressure) == peaks)
      note_file(findings, "it has no machine code, which --where needs; give the object file");
  }
  if (!failure.code && count_kernels(findings, 0) == 0)
    fail(BAD_INPUT, "%s", findings->notes.count ? findings->notes.items[0] : "no kernel found");
  return rows_of(findings);
}

static json_t *read_own(Findings *findings) {
  json_t *all = built_resources(), *rows = json_array(), *row;
  size_t n;
  json_array_foreach(all, n, row) {
    if (name_matches(findings->pattern, text_in(row, "kernel"))) json_array_append(rows, row);
  }
  if (json_array_size(all) == 0)
    add_text(&findings->notes,
             "this build has no GPU kernels; name a file, or build with ENABLE_HIP or ENABLE_CUDA");
  else if (findings->sites)
    read_resource_file(findings, "/proc/self/exe");
  json_decref(all);
  return rows;
}

static int count_rows(const json_t *rows, bool (*holds)(const json_t *)) {
  int count = 0;
  for (size_t n = 0; n < json_array_size(rows); n++) count += holds(json_array_get(rows, n));
  return count;
}

static bool is_worse(const json_t *change) {
  return json_is_true(json_object_get(change, "worse"));
}

static bool may_hide_spills(const json_t *row) {
  return number_in(row, "agprs") > 0 && isnan(number_in(row, "agpr_spills"));
}

static void compare_with_baseline(json_t *report, Findings *findings, const char *path) {
  Findings old = {.pattern = findings->pattern};
  json_t *baseline = read_files(&old, &path, 1);
  for (int n = 0; n < old.notes.count; n++) add_text(&findings->notes, "%s", old.notes.items[n]);
  findings->doubts += old.doubts;
  int matched;
  put(report, "changes", changes_between(baseline, json_object_get(report, "resources"), &matched));
  put(report, "matched", json_integer(matched));
  if (matched == 0)
    fail(BAD_INPUT, "%s: it has none of these kernels on the same architecture", path);
  json_decref(baseline);
  free_findings(&old);
}

// A gate passes only what it could see.
static void judge(const Options *options, const json_t *report, int doubts) {
  const json_t *rows = json_object_get(report, "resources");
  int failing = count_rows(rows, spills_or_uses_scratch),
      worse = count_rows(json_object_get(report, "changes"), is_worse);
  if (options->check && failing)
    fail(CHECK_FAILED, "%d of %zu kernels spill or use scratch", failing, json_array_size(rows));
  if (worse) fail(CHECK_FAILED, "%d figure(s) are worse than in %s", worse, options->baseline);
  if ((options->check || options->baseline) && doubts)
    fail(CHECK_FAILED, "some kernels could not be checked; see the notes");
}

json_t *resources_command(const Options *options) {
  Findings findings = {.pattern = options->kernel};
  if (options->where) {
    findings.sites = json_array();
    findings.pressure = json_array();
  }
  json_t *report = new_report();
  json_t *rows = options->files.count
                     ? read_files(&findings, options->files.items, options->files.count)
                     : read_own(&findings);
  put(report, "resources", rows);
  if (json_array_size(rows) == 0 && options->kernel)
    fail(BAD_INPUT, "no kernel's name matches %s", options->kernel);
  if (json_array_size(rows) == 0 && options->check)
    fail(BAD_INPUT, "there is no kernel to check; name a file");
  if (options->where) {
    json_object_set(report, "sites", findings.sites);
    json_object_set(report, "pressure", findings.pressure);
  }
  if (options->baseline && !failure.code)
    compare_with_baseline(report, &findings, options->baseline);
  if (count_rows(rows, may_hide_spills))
    add_text(
        &findings.notes,
        "AGPRs may hold spills that the compiler does not count; give the object file to see them");
  if (findings.notes.count) put(report, "notes", texts_as_json(&findings.notes));
  if (failure.code) {
    json_decref(report);
    report = NULL;
  } else {
    judge(options, report, findings.doubts);
  }
  free_findings(&findings);
  return report;
}
