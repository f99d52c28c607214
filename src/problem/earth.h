// The physical grid and its material, in the notation of docs/operator.md. z points down.
#pragma once

#include "stencil/point.h"
#include <math.h>

enum { MOST_LAYERS = 32 };
typedef enum { FLAT, HILL, SINE } Topography;

typedef struct {
  double h, length[2], depth, warp;
  int nz;
  Topography topography;
  double height, width; // of a hill: its top and its standard deviation; of a sine: its amplitude
  int periods;          // of a sine
  double stretch,
      stretch_width; // the factor at the sides, and the distance over which it reaches 1
  int layers;
  double floor[MOST_LAYERS], mu[MOST_LAYERS], lambda[MOST_LAYERS], density[MOST_LAYERS];
} Earth;

// A function of x or y, and its derivative.
typedef struct {
  double value, slope;
} Profile;

// Elevation and warp are each a product of one profile in x and one in y.
typedef struct {
  Profile elevation, warp;
} Profiles;

POINTWISE Profile sine_profile(double x, double wavenumber) {
  Profile p = {sin(wavenumber * x), wavenumber * cos(wavenumber * x)};
  return p;
}

POINTWISE Profiles profiles_at(const Earth *e, int index, int direction) {
  double x = index * e->h, length = e->length[direction];
  Profiles p = {{0, 0}, {0, 0}};
  if (e->warp != 0) p.warp = sine_profile(x, 2 * M_PI / length);
  if (e->topography == SINE) p.elevation = sine_profile(x, 2 * M_PI * e->periods / length);
  if (e->topography == HILL) {
    double from_top = (x - length / 2) / e->width;
    p.elevation.value = exp(-from_top * from_top / 2);
    p.elevation.slope = -from_top / e->width * p.elevation.value;
  }
  return p;
}

// A plane's place s between surface and bottom, and the warp's profile there.
typedef struct {
  double s;
  Profile warp;
} Level;

POINTWISE Level level_at(const Earth *e, int k) {
  Level level = {(double)k / (e->nz - 1), {0, 0}};
  if (e->warp != 0) level.warp = sine_profile(level.s, M_PI);
  return level;
}

// z and its derivatives by i, j and k
typedef struct {
  double z, zp, zq, zr;
} Place;

POINTWISE Place place_at(const Earth *e, Profiles x, Profiles y, Level level) {
  double s = level.s, rise = (s - 1) * e->height, bend = e->warp * level.warp.value;
  double elevation = x.elevation.value * y.elevation.value, warp = x.warp.value * y.warp.value;
  Place p = {
      s * e->depth + rise * elevation + bend * warp,
      e->h * (rise * x.elevation.slope * y.elevation.value + bend * x.warp.slope * y.warp.value),
      e->h * (rise * x.elevation.value * y.elevation.slope + bend * x.warp.value * y.warp.slope),
      (e->depth + e->height * elevation + e->warp * level.warp.slope * warp) / (e->nz - 1)};
  return p;
}

POINTWISE Place place_of_point(const Earth *e, int i, int j, int k) {
  return place_at(e, profiles_at(e, i, 0), profiles_at(e, j, 1), level_at(e, k));
}

POINTWISE int layer_at(const Earth *e, double z) {
  // A point on an interface is in the lower layer, however its z was rounded.
  int layer = 0;
  while (layer < e->layers - 1 && z + 1e-9 * e->depth > e->floor[layer]) layer++;
  return layer;
}

POINTWISE Medium medium_at(const Earth *e, Place p, int layer) {
  double root = sqrt(p.zr), inverse = 1 / root;
  Medium m = {e->mu[layer],    e->lambda[layer], root,
              -p.zp * inverse, -p.zq * inverse,  e->h * inverse};
  return m;
}

POINTWISE double stretch_at(const Earth *e, int index, int direction) {
  double x = index * e->h, t = fmax(0.0, fmin(x, e->length[direction] - x)) / e->stretch_width;
  if (t >= 1) return 1;
  return e->stretch + (1 - e->stretch) * t * t * t * (10 - 15 * t + 6 * t * t);
}
