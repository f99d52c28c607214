#include "resources/sources.h"
#include "base/failure.h"
#include "base/json.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_SOURCE_BYTES = 64 << 20, LONGEST_LINE = 400 };

// A binary may name any path, so only a plain file of a sensible size is opened.
static json_t *read_source(Findings *findings, const char *path) {
  json_t *lines = json_array();
  struct stat status;
  bool is_plain =
      stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MOST_SOURCE_BYTES;
  FILE *file = is_plain && may_read(findings, path) ? fopen(path, "re") : NULL;
  if (!file) {
    add_text(&findings->notes,
             "%s cannot be read, so its lines have no text; run this where it was compiled", path);
    return lines;
  }
  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, file) > 0) {
    size_t length = strcspn(line, "\r\n");
    line[length < LONGEST_LINE ? length : LONGEST_LINE] = 0;
    json_array_append_new(lines, text_as_json(line));
  }
  free(line);
  fclose(file);
  return lines;
}

const char *source_line(Findings *findings, const char *path, int line) {
  if (!findings->sources) findings->sources = json_object();
  if (!json_object_get(findings->sources, path))
    put(findings->sources, path, read_source(findings, path));
  return json_string_value(json_array_get(json_object_get(findings->sources, path), line - 1));
}
