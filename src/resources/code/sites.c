#include "resources/code/sites.h"
#include "base/failure.h"
#include "resources/code/frames.h"
#include "resources/names.h"

enum { PEAK_LINES = 3 };

static const char *const kind_names[] = {[FIXED_ACCESS] = "scratch",
                                         [SCRATCH_SPILL] = "scratch",
                                         [SHARED_SPILL] = "shared",
                                         [AGPR_SPILL] = "agpr",
                                         [SGPR_SPILL] = "sgpr"};

// The index of the innermost frame that is not in a header, or else of the outermost.
static size_t own_frame(const json_t *frames) {
  size_t own = 0;
  while (own + 1 < json_array_size(frames) && is_header(json_array_get(frames, own))) own++;
  return own;
}

// Of the first `count` frames, the innermost that has a line and is not the toolchain's own.
static const json_t *telling_frame(const json_t *frames, size_t count) {
  for (size_t n = 0; n < count; n++) {
    const json_t *frame = json_array_get(frames, n);
    if (!is_toolchains(frame) && line_of(frame)) return frame;
  }
  return json_array_get(frames, 0);
}

static json_t *row_at(const char *name, const Summary *summary, const Mark *mark) {
  json_t *row = json_pack("{so ss}", "kernel", text_as_json(name), "arch", summary->arch);
  if (mark->spill > ARRAY_ACCESS) put(row, "kind", json_string(kind_names[mark->spill]));
  size_t own = own_frame(mark->frames);
  put_frame(row, "source", "line", json_array_get(mark->frames, own));
  put_frame(row, "inlined_source", "inlined_line", own ? telling_frame(mark->frames, own) : NULL);
  put(row, "loop_depth", json_integer(mark->loop_depth));
  return row;
}

static char *key_of(const json_t *row, const Mark *mark) {
  return new_text("%d %d %s:%g %s:%g", mark->spill, mark->loop_depth, text_in(row, "source"),
                  number_in(row, "line"), text_in(row, "inlined_source"),
                  number_in(row, "inlined_line"));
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

void add_sites(Findings *findings, const Summary *summary, const Mark *marks, int count) {
  char *name = readable_name(summary->symbol);
  json_t *by_place = json_object(), **accesses = allocate(count, sizeof(json_t *));
  int places = 0, peaks = 0;
  for (const Mark *mark = marks; mark < marks + count; mark++) {
    if (mark->is_peak ? peaks == PEAK_LINES : !mark->spill) continue;
    json_t *fresh = row_at(name, summary, mark);
    char *place = key_of(fresh, mark);
    if (!json_object_get(by_place, place)) json_object_set(by_place, place, fresh);
    json_t *row = json_object_get(by_place, place);
    if (mark->spill) {
      add_to(row, "stores", mark->is_store);
      add_to(row, "loads", !mark->is_store);
      if (row == fresh) accesses[places++] = row;
    } else if (row == fresh) {
      put(row, "live_registers", json_integer(mark->live_registers));
      json_array_append(findings->pressure, row);
      peaks++;
    }
    put(row, "file", text_as_json(findings->file));
    if (mark->spill > ARRAY_ACCESS)
      put(row, "may_be_array", json_boolean(mark->spill == FIXED_ACCESS));
    json_decref(fresh);
    free(place);
  }
  qsort(accesses, places, sizeof(json_t *), inner_loops_first);
  for (int n = 0; n < places; n++)
    json_array_append(json_object_get(accesses[n], "kind") ? findings->sites : findings->arrays,
                      accesses[n]);
  json_decref(by_place);
  free(accesses);
  free(name);
}
