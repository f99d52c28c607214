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

// Sets a key from a line of the file, or from the command line.
bool deck_set(Deck *deck, const char *name, const char *value, int line);

// Fails with the place where the key was set, its name, and the rest of the message.
bool deck_fail(const Deck *deck, KeyNumber key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Every key that has an effect.
json_t *settings_as_json(const Settings *settings);
