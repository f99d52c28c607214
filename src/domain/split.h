// The division of the global grid among ranks, in i and j.
#pragma once

#include "stencil/operands.h"

typedef struct {
  int points[2]; // of the global grid
  int parts[2];
  bool periodic;
} Split;

// Fills in whichever of split->parts are 0, for the least halo. False if `size` ranks cannot each
// get the REACH points a direction that their neighbours need of them.
bool choose_parts(Split *split, int size);

// A rank's points in direction d.
Span span_of(const Split *split, int rank, int d);

// The rank at (di, dj) from this one, or -1 past the edge.
int neighbour_of(const Split *split, int rank, int di, int dj);
