#include "deck/read.h"
#include "base/failure.h"
#include "deck/formats.h"
#include <ctype.h>
#include <string.h>

bool deck_parse(Deck *deck, const char *path, const char *text) {
  deck_defaults(deck);
  deck->path = path;
  deck->text = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
  deck->settings.positional = isdigit((unsigned char)deck->text[strspn(deck->text, " \t\r\n")]);
  bool read = deck->settings.positional ? read_positional(deck) : read_ini(deck);
  deck->as_written = deck->settings;
  return read;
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
