// A deck from text and from the command line.
#pragma once

#include "deck/deck.h"

// Reads an INI deck or LLNL's positional one. `path` and `text` must outlive the deck.
bool deck_parse(Deck *deck, const char *path, const char *text);

// Sets a key from SECTION.KEY=VALUE.
bool deck_override(Deck *deck, const char *assignment);
