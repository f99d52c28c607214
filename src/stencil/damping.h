// SW4's supergrid damping of fourth order, as docs/sw4.md writes it.
#pragma once

#include <stddef.h>

// Functions of one direction's index.
typedef struct {
  const double *strength, *stretch, *taper;
} DampingProfile;

// Each pointer addresses the first computed point, and two more lie on every side of those.
typedef struct {
  int nx, ny, nz;
  ptrdiff_t row, plane, component;
  double *next;
  const double *u, *previous, *density;
  const double *jacobian;     // NULL on a Cartesian grid
  DampingProfile profiles[3]; // a curvilinear grid is not damped along k, and has none for it
  double coefficient;
} Damping;
