// The pointwise parts of the wave problem. Fields have three components and a block's strides.
// Sums are in the inner product (u,v) of docs/operator.md, over this rank's points.
#pragma once

#include "deck/keys.h"
#include "problem/block.h"

typedef struct {
  Earth earth;
  Block block;
  double *field;
  Pattern pattern;
  double centre[3], width; // of the pulse
  double wavenumbers[3], shear_amplitude,
      pressure_amplitude; // of the exact solution: over pi, and at its time
} PatternArguments;

// Over stored_box(); 0 outside the points that move. The exact solution has a pass of its own,
// since a GPU has too few registers for all patterns at once.
DECLARE_PASS(set_field, PatternArguments)
DECLARE_PASS(set_exact, PatternArguments)

// Over a plane of stored_box(): the free surface's ghost plane, and the rigid bottom, of op.u.
DECLARE_PASS(set_boundaries, Operands)

// Over a plane of the computed points: the rigid bottom of op.lu, which a fused step moves.
DECLARE_PASS(hold_bottom, Operands)

// op.step apart from the operator, in the same bits. op.lu holds W u.
DECLARE_PASS(finish_step, Operands)

// The same for the step from x = u and y = the previous level to the next, which is op.lu.
typedef struct {
  Operands op;
  const double *acceleration;
  double dt;
} StepArguments;

// Its sums: the energy times dt^2, and the squares of the next level and of its change.
enum { ENERGY, SQUARE_OF_FIELD, SQUARE_OF_CHANGE };
DECLARE_PASS(measure_step, StepArguments)

typedef struct {
  Operands op;
  double *result;
  const double *a, *b;
  double weights[3]; // of result, a and b
} CombineArguments;

DECLARE_PASS(project_field, CombineArguments) // sum = (result,a), (result,b)
DECLARE_PASS(combine_fields,
             CombineArguments) // result = the weighted sum; sum[0] = (result,result)

// The computed points but the rigid bottom plane.
POINTWISE Box moving_box(const Operands *op) { return box_of(op->nx, op->ny, op->nz - 1); }
