// One run of a deck, from its settings to its report.
#pragma once

#include "deck/deck.h"

// The report, or NULL if a failure left none. A failed check leaves both a report and a failure.
json_t *run_deck(const Deck *deck);
