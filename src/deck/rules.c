#include "deck/rules.h"
#include "deck/places.h"
#include "deck/problem.h"
#include "deck/values.h"
#include <string.h>

static void unset(Deck *deck, KeyNumber key) {
  reset_value(&deck->settings, &keys[key]);
  deck->line[key] = 0;
}

// A file's key that the command line or the machine has made idle is dropped, since the command
// line has no other way to be rid of it. Any other idle key is a mistake.
static bool check_scopes(Deck *deck, Texts *notes) {
  for (KeyNumber key = 0; key < KEY_COUNT; key++) {
    Scope scope = keys[key].scope;
    if (!deck->line[key] || in_scope(&deck->settings, scope) ||
        is_none(&deck->settings, &keys[key]))
      continue;
    if (deck->line[key] == COMMAND_LINE || !in_scope(&deck->as_written, scope))
      return deck_fail(deck, key, "would be ignored: it needs %s", scope_condition(scope));
    add_text(notes, "the deck's %s is not used: it needs %s", keys[key].name,
             scope_condition(scope));
    unset(deck, key);
  }
  return true;
}

static void drop_stale_expectation(Deck *deck, Texts *notes) {
  for (KeyNumber key = 0; key < KEY_COUNT && deck->line[KEY_verify_sum_squares] > 0; key++) {

    if (key == KEY_problem_seed && deck->settings.problem_fill == SW4CK) continue;
    if (key == KEY_grid_sides && deck->settings.grid_sides != PERIODIC &&
        deck->as_written.grid_sides != PERIODIC)
      continue;
    if (keys[key].effect != PROBLEM || same_value(&deck->settings, &deck->as_written, &keys[key]))
      continue;
    add_text(notes, "the expected verify.sum_squares is dropped, since %s was changed",
             keys[key].name);
    unset(deck, KEY_verify_sum_squares);
  }
}

static bool check_grid(Deck *deck) {
  Settings *s = &deck->settings;
  const int sizes[] = {s->grid_nx, s->grid_ny, s->grid_nz};
  for (int d = 0; d < 3; d++)
    if (sizes[d] == UNSET) return deck_fail(deck, KEY_grid_nx + d, "is required");
  int fewest = fewest_planes(is_closed(s, TOP), is_closed(s, BOTTOM));
  if (s->grid_nz < fewest)
    return deck_fail(deck, KEY_grid_nz, "= %d, but these grid.closures need %d planes or more",
                     s->grid_nz, fewest);
  if (s->problem_fill == ELASTIC && s->grid_nz < 2)
    return deck_fail(deck, KEY_grid_nz, "= 1, but an elastic fill needs 2 planes or more");
  if (s->grid_sides == UNSET) s->grid_sides = s->run_mode == WAVE ? PERIODIC : OPEN;
  for (int d = 0; d < 2; d++)
    if (s->grid_sides == PERIODIC && sizes[d] < REACH)
      return deck_fail(deck, KEY_grid_nx + d, "= 1, but periodic sides need 2 points or more");
  if (isnan(s->grid_topography_height)) s->grid_topography_height = s->grid_depth / 10;
  if (isnan(s->grid_topography_width)) s->grid_topography_width = s->grid_length_x / 10;
  if (isnan(s->grid_stretch_width)) s->grid_stretch_width = s->grid_length_x / 5;
  return true;
}

// One value stands for all.
static bool spread_list(Deck *deck, KeyNumber key, LIST_value *list, int count, const char *items) {
  if (list->count != 1 && list->count != count)
    return deck_fail(deck, key, "has %d values for %d %s", list->count, count, items);
  while (list->count < count) list->values[list->count++] = list->values[0];
  return true;
}

static bool check_material(Deck *deck) {
  Settings *s = &deck->settings;
  int layers = s->material_interfaces.count + 1;
  const char *items = "layer(s); material.interfaces divides them";
  if (layers > MOST_LAYERS)
    return deck_fail(deck, KEY_material_interfaces, "makes more than %d layers", MOST_LAYERS);
  if (!spread_list(deck, KEY_material_vp, &s->material_vp, layers, items) ||
      !spread_list(deck, KEY_material_vs, &s->material_vs, layers, items) ||
      !spread_list(deck, KEY_material_density, &s->material_density, layers, items))
    return false;
  for (int n = 0; n < layers; n++) {
    double vp = s->material_vp.values[n], vs = s->material_vs.values[n];
    const double *floors = s->material_interfaces.values;
    if (3 * vp * vp <= 4 * vs * vs)
      return deck_fail(deck,
                       deck->line[KEY_material_vp] && deck->line[KEY_material_vs] != COMMAND_LINE
                           ? KEY_material_vp
                           : KEY_material_vs,
                       "is unphysical in layer %d: with vp = %g and vs = %g the bulk modulus is "
                       "not positive; vp must exceed 1.155 vs",
                       n + 1, vp, vs);
    if (n + 1 < layers && ((n > 0 && floors[n] <= floors[n - 1]) || floors[n] >= s->grid_depth))
      return deck_fail(deck, KEY_material_interfaces,
                       "must increase and stay above grid.depth, but number %d is %g", n + 1,
                       floors[n]);
  }
  return true;
}

static bool check_duration(Deck *deck) {
  Settings *s = &deck->settings;
  int steps_line = deck->line[KEY_wave_steps], time_line = deck->line[KEY_wave_end_time];
  if (steps_line == COMMAND_LINE && time_line > 0) unset(deck, KEY_wave_end_time);
  if (time_line == COMMAND_LINE && steps_line > 0) unset(deck, KEY_wave_steps);
  if (s->wave_steps == UNSET && isnan(s->wave_end_time))
    return deck_fail(deck, KEY_run_mode, "= wave needs wave.steps or wave.end_time");
  return s->wave_steps == UNSET || isnan(s->wave_end_time) ||
         deck_fail(deck, KEY_wave_end_time, "contradicts wave.steps; give one of them");
}

static bool check_wave(Deck *deck) {
  Settings *s = &deck->settings;
  if (s->problem_fill != ELASTIC)
    return deck_fail(deck, KEY_problem_fill, "must be elastic in wave mode");
  if (s->problem_operator != CURVILINEAR)
    return deck_fail(deck, KEY_problem_operator, "must be curvilinear in wave mode");
  if (s->grid_closures != BOTH_CLOSED)
    return deck_fail(deck, KEY_grid_closures, "must be both in wave mode");
  if (s->grid_sides != PERIODIC)
    return deck_fail(deck, KEY_grid_sides, "must be periodic in wave mode");
  if (s->wave_initial == EXACT &&
      (s->grid_topography != FLAT || s->grid_stretch != 1 || s->material_vp.count > 1))
    return deck_fail(deck, KEY_wave_initial,
                     "= exact needs flat topography, one layer and no stretching");
  if (!check_duration(deck)) return false;
  if (!s->output_seismograms[0]) return true;
  int receivers = max_int(s->output_receiver_x.count,
                          max_int(s->output_receiver_y.count, s->output_receiver_depth.count));
  if (!s->output_receiver_x.count || !s->output_receiver_y.count)
    return deck_fail(deck, KEY_output_seismograms, "needs output.receiver_x and output.receiver_y");
  return spread_list(deck, KEY_output_receiver_x, &s->output_receiver_x, receivers, "receivers") &&
         spread_list(deck, KEY_output_receiver_y, &s->output_receiver_y, receivers, "receivers") &&
         spread_list(deck, KEY_output_receiver_depth, &s->output_receiver_depth, receivers,
                     "receivers");
}

static void default_to_sw4s_layout(Deck *deck) {
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (kernel->takes_sw4_arguments && !deck->line[KEY_run_layout] &&
        strcmp(kernel->variant, variant_of(&deck->settings)) == 0)
      deck->settings.run_layout = UNPADDED;
  }
}

bool deck_resolve(Deck *deck, Texts *notes) {
  const Settings *s = &deck->settings;
  default_to_sw4s_layout(deck);
  drop_stale_expectation(deck, notes);
  return check_scopes(deck, notes) && check_grid(deck) &&
         (s->problem_fill != ELASTIC || check_material(deck)) &&
         (s->run_mode != WAVE || check_wave(deck));
}

bool deck_fit_machine(Deck *deck, int backend, int ranks, Texts *notes) {
  deck->settings.run_backend = backend;
  return check_scopes(deck, notes) && choose_split(deck, ranks, notes) &&
         (deck->settings.run_mode != WAVE || settle_places(deck));
}
