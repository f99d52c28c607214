// How the fused kernel shares out its work: tiles, and the runs of planes that blocks march
// through.
#pragma once

#include "stencil/operands.h"
#include "stencil/pieces.h"

// A run of planes, counted from its first source. The last two sources are not targets; nor are
// the first two, unless the run starts at a closure.
typedef struct {
  int origin;    // k of source 0
  int direction; // 1 or -1
  int sources;   // 0 if there is nothing to do
  bool closed;
} Segment;

// Columns are marched from both ends towards the cut of planes_of_side(), so the order of every
// sum is the same however a grid is tiled or split.
POINTWISE int planes_of_longer_side(const Operands *op) {
  return max_int(planes_of_side(op, TOP), planes_of_side(op, BOTTOM));
}

// Piece number `piece` of a side cut into pieces of `length` planes, CLOSURE_PLANES or more.
POINTWISE Segment segment_of(const Operands *op, int side, int piece, int length) {
  int first = piece * length, targets = min_int(length, planes_of_side(op, side) - first);
  bool closed = op->closed[side] && piece == 0;
  int lead = closed ? 0 : REACH, depth = first - lead;
  Segment s = {side == TOP ? depth : op->nz - 1 - depth, side == TOP ? 1 : -1,
               targets > 0 ? lead + targets + REACH : 0, closed};
  return s;
}

// The piece length that finishes soonest when `workers` share the pieces of `columns` half columns.
POINTWISE int best_piece_length(const Operands *op, long columns, long workers) {
  enum { START_COST = 4, MOST_PIECES = 512 }; // a piece costs about four planes more than it has
  Cutting c = {planes_of_longer_side(op), CLOSURE_PLANES, MOST_PIECES, START_COST, 0};
  return piece_length(c, best_pieces(c, columns, workers));
}

POINTWISE bool is_target(Segment s, int n) {
  return n >= (s.closed ? 0 : REACH) && n < s.sources - REACH;
}

// Planes outside a segment feed only sums that are thrown away, so any plane may stand in.
POINTWISE int clamp_source(Segment s, int n) { return max_int(0, min_int(n, s.sources - 1)); }

POINTWISE bool part_has_tile(const Part *part, const Operands *op, int i, int j, int width,
                             int height) {
  if (part->tiles == ALL_TILES) return true;
  bool outer = (part->pending[0][0] && i < REACH) || (part->pending[1][0] && j < REACH) ||
               (part->pending[0][1] && i + width + REACH > op->nx) ||
               (part->pending[1][1] && j + height + REACH > op->ny);
  return outer == (part->tiles == OUTER_TILES);
}
