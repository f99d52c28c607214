#include "deck/places.h"
#include "deck/problem.h"

static bool is_within(double value, double low, double high) {
  double rounding = 1e-12 * (fabs(low) + fabs(high));
  return value >= low - rounding && value <= high + rounding;
}

static bool check_across(const Deck *deck, KeyNumber key, double value, double length) {
  return is_within(value, 0, length) ||
         deck_fail(deck, key, "= %g is outside the grid, which spans 0 to %g", value, length);
}

static bool settle_source(Deck *deck, const Earth *e) {
  Settings *s = &deck->settings;
  if (isnan(s->wave_source_x)) s->wave_source_x = e->length[0] / 2;
  if (isnan(s->wave_source_y)) s->wave_source_y = e->length[1] / 2;
  if (isnan(s->wave_source_width)) s->wave_source_width = fmax(e->depth / 12, 2 * e->h);
  if (!check_across(deck, KEY_wave_source_x, s->wave_source_x, e->length[0]) ||
      !check_across(deck, KEY_wave_source_y, s->wave_source_y, e->length[1]))
    return false;
  double surface = place_of_point(e, s->wave_source_x, s->wave_source_y, 0).z;
  if (isnan(s->wave_source_z))
    s->wave_source_z = surface < e->depth / 3 ? e->depth / 3 : surface + (e->depth - surface) / 3;
  // A surface below the bottom is a fold, which set-up reports.
  return surface >= e->depth || is_within(s->wave_source_z, surface, e->depth) ||
         deck_fail(deck, KEY_wave_source_z,
                   "= %g is %s: at x = %g, y = %g the ground spans z = %g to %g", s->wave_source_z,
                   s->wave_source_z < surface ? "above the surface" : "below the bottom",
                   s->wave_source_x, s->wave_source_y, surface, e->depth);
}

void receiver_point(const Settings *s, const Recipe *recipe, int n, int index[3]) {
  const Earth *e = &recipe->earth;
  index[0] = (int)lround(s->output_receiver_x.values[n] / e->h) % recipe->points[0];
  index[1] = (int)lround(s->output_receiver_y.values[n] / e->h) % recipe->points[1];
  Profiles x = profiles_at(e, index[0] * e->h, 0), y = profiles_at(e, index[1] * e->h, 1);
  double z = place_at(e, x, y, level_at(e, 0)).z + s->output_receiver_depth.values[n];
  int k = 0;
  while (k + 1 < e->nz &&
         place_at(e, x, y, level_at(e, k)).z + place_at(e, x, y, level_at(e, k + 1)).z < 2 * z)
    k++;
  index[2] = k;
}

static bool check_receiver(const Deck *deck, const Earth *e, int n) {
  const Settings *s = &deck->settings;
  double x = s->output_receiver_x.values[n], y = s->output_receiver_y.values[n],
         depth = s->output_receiver_depth.values[n];
  if (!check_across(deck, KEY_output_receiver_x, x, e->length[0]) ||
      !check_across(deck, KEY_output_receiver_y, y, e->length[1]))
    return false;
  double thickness = e->depth - place_of_point(e, x, y, 0).z;
  return thickness <= 0 || is_within(depth, 0, thickness) ||
         deck_fail(
             deck, KEY_output_receiver_depth,
             "= %g puts receiver %d below the bottom: at x = %g, y = %g the ground is %.6g deep",
             depth, n + 1, x, y, thickness);
}

bool settle_places(Deck *deck) {
  const Settings *s = &deck->settings;
  Earth earth = recipe_of(s).earth;
  bool possible = s->wave_initial != PULSE || settle_source(deck, &earth);
  for (int n = 0; possible && n < s->output_receiver_x.count; n++)
    possible = check_receiver(deck, &earth, n);
  return possible;
}
