// The frames of an instruction: [file, line], from the innermost inlined call outwards.
#pragma once

#include "base/json.h"
#include "resources/scan.h"

static inline const char *path_of(const json_t *frame) {
  return json_string_value(json_array_get(frame, 0));
}

// Compilers give line 0 to code that belongs to no one line.
static inline int line_of(const json_t *frame) {
  return (int)json_integer_value(json_array_get(frame, 1));
}

static inline bool is_header(const json_t *frame) {
  const char *suffix = strrchr(path_of(frame), '.');
  return !suffix || (after(suffix, ".h") && !after(suffix, ".hip")) || after(suffix, ".cuh") ||
         after(suffix, ".in");
}

static inline bool is_toolchains(const json_t *frame) {
  const char *path = path_of(frame);
  return after(path, "/usr/") || after(path, "/opt/") || strstr(path, "/lib/clang/");
}

static inline void put_frame(json_t *row, const char *source, const char *line,
                             const json_t *frame) {
  put(row, source, frame ? json_incref(json_array_get(frame, 0)) : json_null());
  put(row, line, line_of(frame) ? json_integer(line_of(frame)) : json_null());
}

static inline void add_to(json_t *row, const char *field, int count) {
  put(row, field, json_integer(json_integer_value(json_object_get(row, field)) + count));
}
