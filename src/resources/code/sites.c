#include "resources/code/sites.h"
#include "base/failure.h"
#include "base/json.h"
#include "device/targets.h"
#include "resources/names.h"
#include "resources/scan.h"

enum { PEAK_LINES = 3 };

static const char *const kind_names[] = {
    [SCRATCH_SPILL] = "scratch", [AGPR_SPILL] = "agpr", [SGPR_SPILL] = "sgpr"};

static bool is_header(const json_t *frame) {
  const char *suffix = strrchr(json_string_value(json_array_get(frame, 0)), '.');
  return !suffix || (after(suffix, ".h") && !after(suffix, ".hip")) || after(suffix, ".cuh") ||
         after(suffix, ".in");
}

// Compilers give line 0 to code that belongs to no one line.
static void put_frame(json_t *row, const char *source, const char *line, const json_t *frame) {
  json_t *number = json_array_get(frame, 1);
  put(row, source, frame ? json_incref(json_array_get(frame, 0)) : json_null());
  put(row, line, json_integer_value(number) ? json_incref(number) : json_null());
}

// Of the first `count` frames, the innermost that has a line and is not the toolchain's own.
static const json_t *telling_frame(const json_t *frames, size_t count) {
  for (size_t n = 0; n < count; n++) {
    const json_t *frame = json_array_get(frames, n);
    const char *path = json_string_value(json_array_get(frame, 0));
    bool is_toolchains =
        after(path, "/usr/") || after(path, "/opt/") || strstr(path, "/lib/clang/");
    if (!is_toolchains && json_integer_value(json_array_get(frame, 1))) return frame;
  }
  return json_array_get(frames, 0);
}

// The user's line is the innermost that is not in a header, or else the outermost.
static json_t *row_at(const char *name, const Summary *summary, const Mark *mark) {
  json_t *row = json_pack("{so ss}", "kernel", text_as_json(name), "arch", summary->arch);
  if (mark->spill) put(row, "kind", json_string(kind_names[mark->spill]));
  size_t own = 0;
  while (own + 1 < json_array_size(mark->frames) && is_header(json_array_get(mark->frames, own)))
    own++;
  put_frame(row, "source", "line", json_array_get(mark->frames, own));
  put_frame(row, "inlined_source", "inlined_line", own ? telling_frame(mark->frames, own) : NULL);
  put(row, "loop_depth", json_integer(mark->loop_depth));
  return row;
}

// A private array at a fixed address looks like a spill, and so does a program's own use of lanes.
static bool compiler_denies(const Usage *usage, SpillKind spill) {
  if (!usage || spill == AGPR_SPILL) return false;
  if (spill == SGPR_SPILL) return usage->figures[SGPR_SPILLS] == 0;
  return usage->figures[SPILLS] == 0 && usage->figures[SGPR_SPILLS] <= 0;
}

static int inner_loops_first(const void *a, const void *b) {
  const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
  double order = number_in(second, "loop_depth") - number_in(first, "loop_depth");
  if (order == 0)
    order = number_in(second, "stores") + number_in(second, "loads") - number_in(first, "stores") -
            number_in(first, "loads");
  if (order == 0) order = number_in(first, "line") - number_in(second, "line");
  return (order > 0) - (order < 0);
}

static void count_access(json_t *site, bool is_store) {
  put(site, "stores", whole_number(fmax(number_in(site, "stores"), 0) + is_store));
  put(site, "loads", whole_number(fmax(number_in(site, "loads"), 0) + !is_store));
}

void add_sites(Findings *findings, const Summary *summary, const Usage *usage, const Mark *marks,
               int count) {
  char *name = readable_name(summary->symbol);
  json_t *by_place = json_object(), **sites = allocate(count, sizeof(json_t *));
  int site_count = 0, peaks = 0;
  bool has_lines = false;
  for (const Mark *mark = marks; mark < marks + count; mark++) {
    has_lines |= json_array_size(mark->frames) > 0;
    if (mark->spill ? compiler_denies(usage, mark->spill) : peaks == PEAK_LINES) continue;
    json_t *row = row_at(name, summary, mark);
    char *place = json_dumps(row, JSON_COMPACT);
    json_t *earlier = json_object_get(by_place, place);
    if (!earlier) json_object_set(by_place, place, row);
    if (mark->spill) count_access(earlier ? earlier : row, mark->is_store);
    if (!earlier && mark->spill) sites[site_count++] = row;
    if (!earlier && !mark->spill) {
      put(row, "live_registers", json_integer(mark->live_registers));
      json_array_append(findings->pressure, row);
      peaks++;
    }
    put(row, "file", text_as_json(findings->file));
    json_decref(row);
    free(place);
  }
  qsort(sites, site_count, sizeof(json_t *), inner_loops_first);
  for (int n = 0; n < site_count; n++) json_array_append(findings->sites, sites[n]);
  if (!has_lines)
    note_file(
        findings,
        sm_number(summary->arch)
            ? "some code has no line tables; compile with -lineinfo to see source lines"
            : "some code has no line tables; compile with -gline-tables-only to see source lines");
  json_decref(by_place);
  free(sites);
  free(name);
}
