// The readers of a deck's text.
#pragma once

#include "deck/deck.h"

bool read_ini(Deck *deck);
bool read_positional(Deck *deck);
