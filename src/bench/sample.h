// The points of a rank that the reference operator judges, as small boxes.
#pragma once

#include "problem/block.h"

enum {
  BOX_WIDTH = 16,
  BOX_HEIGHT = 8,
  BOX_DEPTH = 24,
  BOX_POINTS = BOX_WIDTH * BOX_HEIGHT * BOX_DEPTH
};

// Boxes are judged in batches, so memory does not grow with the grid.
enum { BATCH_POINTS = 1 << 17, BATCH_BOXES = 2048 };
enum {
  PATCH_POINTS =
      (BOX_WIDTH + 2 * REACH) * (BOX_HEIGHT + 2 * REACH) * (BOX_DEPTH + 2 * CLOSURE_REACH)
};

static inline double judging_bytes(int threads) {
  return sizeof(double) *
         (4.0 * BATCH_POINTS + 32.0 * BATCH_BOXES + (double)threads * COMPONENTS * PATCH_POINTS);
}

typedef struct {
  int points[3];
  int size[3], tiles[3]; // of a box, and the boxes that span the grid
  long scattered;        // boxes that between them touch every i, j and k; 0 if all are taken
  long count;
  unsigned long seed;
} Sample;

Sample plan_sample(const Operands *op, bool every_point, unsigned long seed);
Box sample_box(const Sample *sample, long n);
