#include "deck/deck.h"
#include "base/failure.h"
#include "deck/values.h"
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

bool deck_fail(const Deck *deck, KeyNumber key, const char *format, ...) {
  char rest[1024];
  PlaceText place;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(rest, sizeof rest, format, arguments);
  va_end(arguments);
  return fail(BAD_INPUT, "%s: %s %s", place_of(deck, deck->line[key], place), keys[key].name, rest);
}

json_t *settings_as_json(const Settings *settings) {
  json_t *object = json_object();
  for (const Key *key = keys; key < keys + KEY_COUNT; key++)
    if (in_scope(settings, key->scope))
      json_object_set_new(object, key->name, value_as_json(settings, key));
  return object;
}
