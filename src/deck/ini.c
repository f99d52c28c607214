// INI decks, through inih. It gets each line without indent or comment, since it would take the
// one for a continuation and cut the other into pieces.
#include "base/failure.h"
#include "deck/formats.h"
#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Deck *deck;
  const char *next;
  int line;
  const char *value; // of that line, whole; inih cuts it at " ;" even inside quotes
  int value_length;
} Reader;

// A comment starts at # or ; outside quotes, unless that is inside a word such as a file's name.
static size_t length_before_comment(const char *line, size_t length) {
  char quote = 0, before = ' ';
  for (size_t n = 0; n < length; before = line[n++]) {
    char c = line[n];
    if (quote && c == quote)
      quote = 0;
    else if (!quote && strchr("\"'", c) && strchr(" \t=:", before))
      quote = c;
    else if (!quote && (c == ';' || c == '#') && strchr(" \t]\"'", before))
      return n;
  }
  return length;
}

static char *next_line(char *buffer, int size, void *stream) {
  Reader *reader = stream;
  if (!*reader->next || failure.code) return NULL;
  const char *line = reader->next + strspn(reader->next, " \t");
  size_t length = strcspn(line, "\r\n");
  reader->next = line + length + (strncmp(line + length, "\r\n", 2) == 0 ? 2 : line[length] != 0);
  reader->line++;
  length = length_before_comment(line, length);
  while (length && isspace((unsigned char)line[length - 1])) length--;
  if (length + 3 > (size_t)size)
    fail(BAD_INPUT,
         "%s:%d: longer than %d characters without its comment; give the value with --set",
         reader->deck->path, reader->line, size - 3);
  else if (line[0] == '[' && memchr(line, ']', length) != line + length - 1)
    fail(BAD_INPUT, "%s:%d: expected a [section] alone on its line", reader->deck->path,
         reader->line);
  else if (length && line[0] != '[' && strcspn(line, "=:") >= length)
    fail(BAD_INPUT, "%s:%d: expected `key = value` or a [section]", reader->deck->path,
         reader->line);
  size_t before_value = strcspn(line, "=:") + 1;
  reader->value = line + (before_value < length ? before_value : length);
  reader->value_length = (int)(line + length - reader->value);
  snprintf(buffer, size, "%.*s\n", (int)length, line);
  return failure.code ? NULL : buffer;
}

static int take_pair(void *user, const char *section, const char *name, const char *cut_value) {
  (void)cut_value;
  Reader *reader = user;
  char full_name[512] = "", bare[512];
  if (sscanf(section, " %255s", full_name) == 1) strcat(full_name, "."); // NOLINT: bounded above
  snprintf(full_name + strlen(full_name), 256, "%s", name);
  // After a number or a choice a comment needs no space. In a list, 1;2 may not be one.
  const Key *key = find_key(full_name);
  snprintf(bare, sizeof bare, "%.*s", reader->value_length, reader->value);
  if (key && key->type != TEXT) bare[strcspn(bare, key->type == LIST ? "#" : "#;")] = 0;
  return deck_set(reader->deck, full_name, bare, reader->line);
}

bool read_ini(Deck *deck) {
  char *text = strcpy(allocate(strlen(deck->text) + 1, 1), deck->text); // NOLINT: sized to fit
  // No-break spaces come with text that is pasted from a web page.
  for (char *space = text; (space = strstr(space, "\xC2\xA0"));) space[0] = space[1] = ' ';
  Reader reader = {.deck = deck, .next = text};
  int bad_line = ini_parse_stream(next_line, &reader, take_pair, &reader);
  if (bad_line)
    fail(BAD_INPUT, "%s:%d: expected `key = value` or a [section]", deck->path, bad_line);
  free(text);
  return !failure.code;
}
