// A deck: the settings, and where each came from. It holds no memory, and may be copied.
#pragma once

#include "deck/keys.h"
#include <jansson.h>

enum { COMMAND_LINE = -1, MOST_DECK_MEGABYTES = 4 };

typedef struct {
  Settings settings;
  Settings as_written; // before the command line changed any
  int line[KEY_COUNT]; // in the file, or COMMAND_LINE, or 0 for a default
  const char *path, *text;
} Deck;

void deck_defaults(Deck *deck);

// Reads an INI deck or LLNL's positional one. `path` and `text` must outlive the deck.
bool deck_parse(Deck *deck, const char *path, const char *text);

// Sets a key from a line of the file, or from the command line.
bool deck_set(Deck *deck, const char *name, const char *value, int line);
// The same from SECTION.KEY=VALUE on the command line.
bool deck_override(Deck *deck, const char *assignment);

// Fails with the place where the key was set, its name, and the rest of the message.
bool deck_fail(const Deck *deck, KeyNumber key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Refuses settings that are incomplete, impossible or without effect, and works out those left at
// auto that need no machine. Appends to `notes` what the user should know.
bool deck_resolve(Deck *deck, json_t *notes);
// The part of that which depends on the back end, for when that is known.
bool deck_check_scopes(Deck *deck, json_t *notes);

// Every key that has an effect.
json_t *deck_as_json(const Deck *deck);

// The two readers.
bool read_ini(Deck *deck);
bool read_positional(Deck *deck);
