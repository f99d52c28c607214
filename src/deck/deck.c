#include "deck/deck.h"
#include "base/failure.h"
#include "deck/values.h"
#include <ctype.h>
#include <limits.h>
#include <string.h>

typedef char PlaceText[PATH_MAX + 16];

static const char *place_of(const Deck *deck, int line, PlaceText place) {
  if (line == COMMAND_LINE) return "command line";
  snprintf(place, sizeof(PlaceText), line ? "%s:%d" : "%s", deck->path, line);
  return place;
}

void deck_defaults(Deck *deck) {
  *deck = (Deck){.path = "defaults"};
  for (const Key *key = keys; key < keys + KEY_COUNT; key++) reset_value(&deck->settings, key);
  deck->as_written = deck->settings;
}

bool deck_parse(Deck *deck, const char *path, const char *text) {
  deck_defaults(deck);
  deck->path = path;
  deck->text = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
  deck->settings.positional = isdigit((unsigned char)deck->text[strspn(deck->text, " \t\r\n")]);
  bool read = deck->settings.positional ? read_positional(deck) : read_ini(deck);
  deck->as_written = deck->settings;
  return read;
}

bool deck_set(Deck *deck, const char *name, const char *value, int line) {
  PlaceText buffer;
  const char *place = place_of(deck, line, buffer);
  const Key *key = find_key(name);
  if (!key)
    return fail(BAD_INPUT, "%s: unknown key %s; did you mean %s?", place, name,
                nearest_key(name)->name);
  int *set_at = &deck->line[key - keys];
  if (line > 0 && *set_at > 0)
    return fail(BAD_INPUT, "%s: %s is given twice, first on line %d", place, key->name, *set_at);
  *set_at = line;
  return parse_value(&deck->settings, key, value, place);
}

bool deck_override(Deck *deck, const char *assignment) {
  char name[128];
  const char *equals = strchr(assignment, '=');
  if (!equals || sscanf(assignment, " %127[^= \t]", name) != 1)
    return fail(BAD_INPUT, "command line: expected SECTION.KEY=VALUE, not %s", assignment);
  if (!deck_set(deck, name, equals + 1, COMMAND_LINE)) return false;
  return find_key(name) != &keys[KEY_problem_dataset] || !deck->settings.positional ||
         read_positional(deck);
}

bool deck_fail(const Deck *deck, KeyNumber key, const char *format, ...) {
  char rest[1024];
  PlaceText place;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(rest, sizeof rest, format, arguments);
  va_end(arguments);
  return fail(BAD_INPUT, "%s: %s %s", place_of(deck, deck->line[key], place), keys[key].name, rest);
}

json_t *deck_as_json(const Deck *deck) {
  json_t *object = json_object();
  for (const Key *key = keys; key < keys + KEY_COUNT; key++)
    if (in_scope(&deck->settings, key->scope))
      json_object_set_new(object, key->name, value_as_json(&deck->settings, key));
  return object;
}
