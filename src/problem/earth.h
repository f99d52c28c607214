// The physical grid and its material, in the notation of docs/operator.md. z points down.
#pragma once

#include "stencil/point.h"
#include <math.h>

enum { MOST_LAYERS = 32 };
typedef enum { FLAT, HILL, SINE } Topography;

typedef struct {
  double h, length[2], depth, warp;
  int nz;
  bool periodic;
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

C_LINKAGE Profiles profiles_at(const Earth *e, double x, int direction);

// A plane's place s between surface and bottom, and the warp's profile there.
typedef struct {
  double s;
  Profile warp;
} Level;

C_LINKAGE Level level_at(const Earth *e, int k);

// Those of a block, by its own i, j and k.
typedef struct {
  Profiles *along[2];
  Level *levels;
} Terrain;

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

POINTWISE Place place_in(const Earth *e, const Terrain *t, int i, int j, int k) {
  return place_at(e, t->along[0][i], t->along[1][j], t->levels[k]);
}

C_LINKAGE Place place_of_point(const Earth *e, double x, double y, int k);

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

C_LINKAGE double stretch_at(const Earth *e, int index, int direction);
