// The problem that settings describe.
#pragma once

#include "base/texts.h"
#include "deck/deck.h"
#include "domain/split.h"
#include "problem/recipe.h"

// Settles mpi.px and mpi.py, which the next two need.
bool choose_split(Deck *deck, int ranks, Texts *notes);
Split split_of(const Settings *settings);
Recipe recipe_of(const Settings *settings);
