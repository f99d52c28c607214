// Moves halos between a field and the buffers of their messages.
#pragma once

#include "device/pass.h"

enum { MOST_LINKS = 8 };

// A rectangle of columns, and its message: component by component, plane by plane.
typedef struct {
  int i, j, width, height;
  int before; // columns in the patches before this one
  double *buffer;
} Patch;

typedef enum {
  PACK,
  UNPACK,
  WRAP,   // straight from the far side, on a rank that is its own neighbour all round
  POISON, // with NaN
} HaloMove;

typedef struct {
  Operands op; // for its strides
  double *field;
  Span planes;
  HaloMove move;
  int patch_count;
  Patch patches[MOST_LINKS];
} HaloArguments;

// Over (columns of all patches, 3 components, planes).
DECLARE_PASS(move_halos, HaloArguments)
