// The operator in plain scalar C, as docs/operator.md writes it. It judges the kernels, and so
// shares no code with them.
#pragma once

#include <stddef.h>

// One closure's tables in SW4's order; all NULL where differences are centred.
typedef struct {
  const double *acof, *bope, *ghcof;
} ReferenceClosure;

// Any box of a grid's arrays. Indices count from 0, and pointers address the point (0, 0, 0).
typedef struct {
  const double *u, *mu, *lambda, *metric, *jacobian, *sx, *sy;
  const double *sz; // NULL unless the grid is Cartesian, and has a spacing in place of a metric
  double spacing;
  ptrdiff_t row, plane, component;
  int top_plane, bottom_plane; // k of the grid's first and last computed planes
  ReferenceClosure top, bottom;
} ReferenceProblem;

void reference_lu(const ReferenceProblem *problem, int i, int j, int k, double lu[3]);

// The planes that L u on plane k depends on.
void reference_reach(const ReferenceProblem *problem, int k, int *first, int *last);

// The sum of the sizes of the weights that the differences give on plane k, roughly.
double reference_weight(const ReferenceProblem *problem, int k);
