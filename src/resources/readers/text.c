#include "resources/readers/text.h"
#include "base/failure.h"
#include "base/json.h"
#include "resources/code/amd_listing.h"
#include "resources/readers/amd_metadata.h"
#include "resources/readers/nvidia_logs.h"
#include "resources/readers/remarks.h"
#include "resources/rows.h"
#include "resources/scan.h"

static const char NO_BREAK_SPACE[] = "\xc2\xa0"; // as in a log that was copied from a web page

// Drops line ends, and the escapes with which compilers colour their output.
static void clean_line(char *line) {
  char *to = line;
  for (const char *from = line; *from; from++) {
    size_t digits = from[0] == '\033' && from[1] == '[' ? strspn(from + 2, "0123456789;") : 0;
    if (from[0] == '\033' && from[1] == '[' && from[2 + digits])
      from += 2 + digits;
    else if (strncmp(from, NO_BREAK_SPACE, 2) == 0) {
      *to++ = ' ';
      from++;
    } else if (*from != '\n')
      *to++ = *from;
  }
  *to = 0;
}

static void report_tangles(Findings *findings, int first) {
  int tangled = 0;
  const char *example = NULL;
  for (int n = first; n < findings->usages.count; n++) {
    Usage *usage = findings->usages.items[n];
    usage->is_tangled |= !usage->is_function && usage->figures[REGISTERS] == UNKNOWN &&
                         usage->figures[SCRATCH_BYTES] == UNKNOWN;
    if (usage->is_tangled && tangled++ == 0) example = usage->symbol;
  }
  if (tangled)
    doubt_file(
        findings,
        "the figures of %d kernel(s), such as %.60s, are left out: their lines are missing, "
        "or mixed by a parallel build. Give the object files, or build with make -O or Ninja",
        tangled, example);
}

static void read_lines(Findings *findings, FILE *text) {
  int first = findings->usages.count;
  Remarks remarks = start_remarks(findings);
  AmdMetadata metadata = start_amd_metadata(findings);
  NvidiaLog nvidia = start_nvidia_log(findings);
  Listing listing = start_listing(findings);
  char *buffer = NULL, *state;
  size_t room = 0;
  while (getline(&buffer, &room, text) > 0) {
    clean_line(buffer);
    for (char *line = strtok_r(buffer, "\r", &state); line; line = strtok_r(NULL, "\r", &state)) {
      read_remark(&remarks, line);
      read_amd_metadata(&metadata, line);
      read_nvidia_log(&nvidia, line);
      if (metadata.arch[0]) read_assembly_line(&listing, metadata.arch, line);
    }
  }
  free(buffer);
  finish_remarks(&remarks);
  finish_amd_metadata(&metadata);
  finish_nvidia_log(&nvidia);
  finish_listing(&listing, first);
  report_tangles(findings, first);
}

// Before 1.2.0, a report had its doubts only among its notes.
static bool was_a_doubt(const char *note) {
  const char *signs[] = {"are left out", "belong to no kernel", "not compiled yet",
                         "no kernel found"};
  for (int n = 0; n < COUNT_OF(signs); n++)
    if (strstr(note, signs[n])) return true;
  return false;
}

static void read_stored_doubts(Findings *findings, const json_t *report) {
  const json_t *doubts = json_object_get(report, "doubts");
  const json_t *texts = doubts ? doubts : json_object_get(report, "notes");
  for (size_t n = 0; n < json_array_size(texts); n++) {
    const char *text = json_string_value(json_array_get(texts, n));
    if (text && (doubts || was_a_doubt(text))) doubt_file(findings, "%s", text);
  }
}

static void read_report(Findings *findings, FILE *text) {
  json_error_t error;
  json_t *report = json_loadf(text, 0, &error), *row;
  size_t n;
  if (!report)
    fail(BAD_INPUT, "%s:%d: not JSON: %s", findings->file, error.line, error.text);
  else if (number_in(report, "schema") != SCHEMA)
    fail(BAD_INPUT, "%s: not a report of sw4ck with schema %d", findings->file, SCHEMA);
  else if (!json_is_array(json_object_get(report, "resources")))
    doubt_file(findings, "it lists no kernels; give the report of a run or of `sw4ck resources`");
  json_array_foreach(json_object_get(report, "resources"), n, row) {
    if (*text_in(row, "kernel"))
      add_stored_row(findings, row);
    else
      doubt_file(findings, "one of its rows names no kernel; give a report as sw4ck wrote it");
  }
  read_stored_doubts(findings, report);
  json_decref(report);
}

bool read_resource_text(Findings *findings, FILE *text) {
  int first = fgetc(text);
  while (first == 0xEF || first == 0xBB || first == 0xBF || first == '\n' || first == '\r')
    first = fgetc(text); // a byte-order mark, and empty lines
  ungetc(first, text);
  if (first == '{')
    read_report(findings, text);
  else
    read_lines(findings, text);
  return first == '{';
}
