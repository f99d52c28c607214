// How finely to cut a march: more pieces keep more workers busy, but each has to start afresh.
#pragma once

#include "stencil/operands.h"

// Piece n of a span that is cut evenly, at multiples of `unit`.
POINTWISE Span piece_of(Span whole, int pieces, int n, int unit) {
  long units = ceil_div(whole.count, unit);
  int first = (int)(units * n / pieces) * unit, after = (int)(units * (n + 1) / pieces) * unit;
  Span piece = {whole.first + first, min_int(after, whole.count) - first};
  return piece;
}

typedef struct {
  int steps;      // of a whole march
  int shortest;   // steps that a piece may have
  int most;       // pieces
  int start_cost; // of a piece, in steps
  double waiting; // the share of a piece's time that uneven workers lose at the end
} Cutting;

POINTWISE int piece_length(Cutting c, int pieces) {
  return max_int(ceil_div(c.steps, pieces), c.shortest);
}

// The number of pieces that finishes soonest when `workers` share those of all the marches.
POINTWISE int best_pieces(Cutting c, long marches, long workers) {
  int best = 1;
  double least = 0;
  for (int pieces = 1; pieces <= min_int(ceil_div(c.steps, c.shortest), c.most); pieces++) {
    long rounds = (marches * pieces + workers - 1) / workers;
    double cost = ((double)rounds + c.waiting) * (piece_length(c, pieces) + c.start_cost);
    if (pieces == 1 || cost < least) {
      least = cost;
      best = pieces;
    }
  }
  return best;
}
