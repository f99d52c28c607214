#include "problem/earth.h"

static Profile sine_profile(double x, double wavenumber) {
  return (Profile){sin(wavenumber * x), wavenumber * cos(wavenumber * x)};
}

// A Gaussian, and as many images of it as reach into the grid from each side.
static Profile gaussians(double from_top, double width, double length, int images) {
  Profile sum = {0, 0};
  for (int image = -images; image <= images; image++) {
    double t = (from_top + image * length) / width, value = exp(-t * t / 2);
    sum.value += value;
    sum.slope += -t / width * value;
  }
  return sum;
}

// Between periodic sides the hill repeats, so that the surface is smooth across them.
static Profile hill_profile(const Earth *e, double x, double length) {
  if (!e->periodic) return gaussians(x - length / 2, e->width, length, 0);
  double width = fmin(e->width, 1.5 * length); // hills that wide add up to a plain, to rounding
  int images = (int)(9 * width / length) + 1;
  Profile sum = gaussians(x - length / 2, width, length, images);
  double top = gaussians(0, width, length, images).value;
  return (Profile){sum.value / top, sum.slope / top};
}

Profiles profiles_at(const Earth *e, double x, int direction) {
  double length = e->length[direction];
  Profiles p = {{0, 0}, {0, 0}};
  if (e->warp != 0) p.warp = sine_profile(x, 2 * M_PI / length);
  if (e->topography == SINE) p.elevation = sine_profile(x, 2 * M_PI * e->periods / length);
  if (e->topography == HILL) p.elevation = hill_profile(e, x, length);
  return p;
}

Level level_at(const Earth *e, int k) {
  Level level = {(double)k / (e->nz - 1), {0, 0}};
  if (e->warp != 0) level.warp = sine_profile(level.s, M_PI);
  return level;
}

Place place_of_point(const Earth *e, double x, double y, int k) {
  return place_at(e, profiles_at(e, x, 0), profiles_at(e, y, 1), level_at(e, k));
}

double stretch_at(const Earth *e, int index, int direction) {
  double x = index * e->h, t = fmax(0.0, fmin(x, e->length[direction] - x)) / e->stretch_width;
  if (t >= 1) return 1;
  return e->stretch + (1 - e->stretch) * t * t * t * (10 - 15 * t + 6 * t * t);
}
