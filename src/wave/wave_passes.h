// The pointwise parts of the wave problem. Fields have three components and a block's strides.
// Sums are in the inner product (u,v) of docs/operator.md, over this rank's points.
#pragma once

#include "problem/block.h"

typedef enum { PULSE, EXACT, NOISE, STILL } Shape;

typedef struct {
  Earth earth;
  Block block;
  double *field;
  Shape shape;
  double time;             // of the exact solution
  double centre[3], width; // of the pulse
} ShapeArguments;

DECLARE_PASS(set_field, ShapeArguments)     // over stored_box(); 0 outside the points that move
DECLARE_PASS(compare_field, ShapeArguments) // sum[0] = (e,e), e being the field less the shape

// Over a plane of stored_box(): the free surface's ghost plane, and the rigid bottom, of op.u.
DECLARE_PASS(set_boundaries, Operands)

typedef struct {
  Operands op;
  double *previous; // becomes the next level
  const double *u, *wu, *wwu;
  double dt;
  bool from_rest; // there is no previous level yet
} StepArguments;

// sum[0] is the energy times dt^2.
DECLARE_PASS(step_field, StepArguments)

typedef struct {
  Operands op;
  double *result;
  const double *a, *b;
  double weights[3]; // of result, a and b
} CombineArguments;

DECLARE_PASS(project_field, CombineArguments) // sum = (result,a), (result,b)
DECLARE_PASS(combine_fields,
             CombineArguments) // result = the weighted sum; sum[0] = (result,result)

enum { MOST_RECEIVERS = 32 };
typedef struct {
  Operands op;
  ptrdiff_t at[MOST_RECEIVERS]; // negative where another rank has the point
  double *to;                   // three values each
} SampleArguments;

DECLARE_PASS(sample_field, SampleArguments) // of op.u, over (receivers, 1, 1)

// The computed points but the rigid bottom plane.
POINTWISE Box moving_box(const Operands *op) { return box_of(op->nx, op->ny, op->nz - 1); }
