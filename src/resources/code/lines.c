#include "resources/code/lines.h"
#include "base/failure.h"
#include "resources/code/frames.h"
#include "resources/names.h"
#include "resources/sources.h"

// A call that makes more than this share of a kernel is opened, to show the lines inside it.
#define LARGE_SHARE 0.08

// Lines without code are shown too where so few lie between two that have some.
enum { BRIDGED_LINES = 3 };

// The object's member for the frame, which is made if it is not there.
static json_t *member_for(json_t *object, const json_t *frame) {
  char *key = new_text("%d %s", line_of(frame), frame ? path_of(frame) : "");
  if (!json_object_get(object, key)) put(object, key, json_object());
  json_t *member = json_object_get(object, key);
  free(key);
  return member;
}

// For each line: how many instructions it makes, and the lines that were inlined there.
static json_t *weigh_calls(const Mark *marks, int count) {
  json_t *calls = json_object();
  for (const Mark *mark = marks; mark < marks + count; mark++)
    for (size_t n = 1; n < json_array_size(mark->frames) && !mark->is_peak; n++) {
      json_t *call = member_for(calls, json_array_get(mark->frames, n));
      const json_t *inner = json_array_get(mark->frames, n - 1);
      add_to(call, "instructions", 1);
      if (!json_object_get(call, "lines")) put(call, "lines", json_object());
      if (line_of(inner)) member_for(json_object_get(call, "lines"), inner);
    }
  return calls;
}

// The outermost frame with a line that is not in a header, or else the outermost of all.
static size_t outer_own_frame(const json_t *frames) {
  size_t count = json_array_size(frames);
  for (size_t n = count; n-- > 0;)
    if (!is_header(json_array_get(frames, n)) && line_of(json_array_get(frames, n))) return n;
  return count ? count - 1 : 0;
}

// From the user's own file inwards, through large calls. A function of one line only passes its
// work on, or is too small to edit.
static const json_t *frame_to_edit(json_t *calls, const json_t *frames, int instructions) {
  size_t chosen = outer_own_frame(frames);
  for (size_t n = chosen; n > 0; n--) {
    const json_t *call = member_for(calls, json_array_get(frames, n));
    const json_t *inner = json_array_get(frames, n - 1);
    if (number_in(call, "instructions") <= LARGE_SHARE * instructions) break;
    if (json_object_size(json_object_get(call, "lines")) > 1 && line_of(inner) &&
        !is_toolchains(inner))
      chosen = n - 1;
  }
  return json_array_get(frames, chosen);
}

static void raise_to(json_t *row, const char *field, int value) {
  if (!(number_in(row, field) >= value)) put(row, field, json_integer(value));
}

static void add_instruction_to(json_t *figures, const json_t *frame, const Mark *mark) {
  bool is_spill = mark->spill > ARRAY_ACCESS;
  put_frame(figures, "source", "line", frame);
  raise_to(figures, "live_registers", mark->live_registers);
  raise_to(figures, "loop_depth", mark->loop_depth);
  add_to(figures, "stores", is_spill && mark->is_store);
  add_to(figures, "loads", is_spill && !mark->is_store);
  add_to(figures, "array_accesses", mark->spill == ARRAY_ACCESS);
  if (mark->spill == FIXED_ACCESS) put(figures, "may_be_array", json_true());
}

static int line_in(const json_t *row) {
  return (int)json_integer_value(json_object_get(row, "line"));
}

static int in_order_of_source(const void *a, const void *b) {
  const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
  int order = strcmp(text_in(first, "source"), text_in(second, "source"));
  return order ? order : line_in(first) - line_in(second);
}

// `figures` is NULL for a line without code.
static void add_row(Findings *findings, const json_t *blank, const char *source, int line,
                    json_t *figures) {
  json_t *row = json_deep_copy(blank);
  put(row, "source", text_as_json(*source ? source : NULL));
  put(row, "line", line ? json_integer(line) : json_null());
  put(row, "text", text_as_json(line ? source_line(findings, source, line) : NULL));
  json_object_update_existing(row, figures);
  json_array_append_new(findings->lines, row);
}

static void add_rows(Findings *findings, const Summary *summary, json_t **lines, int count) {
  char *name = readable_name(summary->symbol);
  json_t *blank = json_pack("{so ss sn sn sn si si sn si sb sn so}", "kernel", text_as_json(name),
                            "arch", summary->arch, "source", "line", "live_registers", "stores", 0,
                            "loads", 0, "loop_depth", "array_accesses", 0, "may_be_array", false,
                            "text", "file", text_as_json(findings->file));
  for (int n = 0; n < count; n++) {
    const char *source = text_in(lines[n], "source");
    int line = line_in(lines[n]);
    int before =
        n > 0 && strcmp(text_in(lines[n - 1], "source"), source) == 0 ? line_in(lines[n - 1]) : 0;
    if (before && line - before <= BRIDGED_LINES + 1 && source_line(findings, source, line))
      while (++before < line) add_row(findings, blank, source, before, NULL);
    add_row(findings, blank, source, line, lines[n]);
  }
  json_decref(blank);
  free(name);
}

void add_lines(Findings *findings, const Summary *summary, const Mark *marks, int count) {
  json_t *calls = weigh_calls(marks, count), *by_line = json_object(), *figures;
  for (const Mark *mark = marks; mark < marks + count; mark++) {
    if (mark->is_peak) continue;
    const json_t *frame = frame_to_edit(calls, mark->frames, count);
    add_instruction_to(member_for(by_line, frame), frame, mark);
  }
  json_t **lines = allocate(json_object_size(by_line), sizeof(json_t *));
  int line_count = 0;
  const char *key;
  json_object_foreach(by_line, key, figures) lines[line_count++] = figures;
  qsort(lines, line_count, sizeof(json_t *), in_order_of_source);
  add_rows(findings, summary, lines, line_count);
  free(lines);
  json_decref(by_line);
  json_decref(calls);
}
