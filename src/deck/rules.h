// What keys demand of one another. After these two, a deck's settings do not change.
#pragma once

#include "base/texts.h"
#include "deck/deck.h"

// Refuses settings that are incomplete, impossible or without effect, and works out those left at
// auto that need no machine. Appends to `notes` what the user should know.
bool deck_resolve(Deck *deck, Texts *notes);

// The rest, once the back end and the number of ranks are known.
bool deck_fit_machine(Deck *deck, int backend, int ranks, Texts *notes);
