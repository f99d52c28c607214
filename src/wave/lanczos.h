// The largest eigenvalue of -W, by Lanczos iteration on the device. It uses every field.
#pragma once

#include "bench/run.h"

typedef struct {
  const Run *run;
  double *v, *before, *next; // not normalised, which saves a pass over each
  double norm, norm_before;
  int size;             // of the tridiagonal matrix so far
  double *alpha, *beta; // its diagonal, and from beta[1] on the one beside that
  bool exhausted;       // a tiny grid has run out of directions
  double asymmetry;     // the largest (u,Wv) - (v,Wu) met, as a share of (v,Wv)
} Lanczos;

Lanczos start_lanczos(const Run *run);
void end_lanczos(Lanczos *lanczos);

// Until the matrix has that size, which is MOST_LANCZOS_STEPS or less. False after a failure.
bool continue_lanczos(Lanczos *lanczos, int size);

// From below.
double largest_eigenvalue(const Lanczos *lanczos);

// Whether the iterations so far show that every eigenvalue is below `limit`.
bool spectrum_is_below(const Lanczos *lanczos, double limit);
