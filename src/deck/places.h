// Where a wave's source and receivers are.
#pragma once

#include "deck/deck.h"
#include "problem/recipe.h"

// Works out the source's place, and refuses a source or a receiver that is not in the ground.
bool settle_places(Deck *deck);

// The grid point that receiver n takes.
void receiver_point(const Settings *settings, const Recipe *recipe, int n, int index[3]);
