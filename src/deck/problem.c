#include "deck/problem.h"

Split split_of(const Settings *s) {
  bool weak = s->grid_sizes == PER_RANK;
  return (Split){
      .points = {s->grid_nx * (weak ? s->mpi_px : 1), s->grid_ny * (weak ? s->mpi_py : 1)},
      .parts = {s->mpi_px, s->mpi_py},
      .periodic = s->grid_sides == PERIODIC};
}

bool choose_split(Deck *deck, int ranks, Texts *notes) {
  Settings *s = &deck->settings;
  bool weak = s->grid_sizes == PER_RANK;
  // Under weak scaling the grid follows from the split, which is chosen as for a large square.
  Split split = {.points = {weak ? MOST_POINTS : s->grid_nx, weak ? MOST_POINTS : s->grid_ny},
                 .parts = {max_int(s->mpi_px, 0), max_int(s->mpi_py, 0)},
                 .periodic = s->grid_sides == PERIODIC};
  KeyNumber blamed = s->mpi_px != UNSET   ? KEY_mpi_px
                     : s->mpi_py != UNSET ? KEY_mpi_py
                                          : KEY_grid_nx;
  bool possible = choose_parts(&split, ranks);
  for (int d = 0; possible && weak && d < 2; d++) {
    double points = (double)(d ? s->grid_ny : s->grid_nx) * split.parts[d];
    if (points > MOST_POINTS)
      return deck_fail(deck, d ? KEY_grid_ny : KEY_grid_nx,
                       "makes a global grid of more than %d points across", MOST_POINTS);
    split.points[d] = (int)points;
  }
  if (possible && weak) possible = choose_parts(&split, ranks); // are they wide enough?
  if (!possible)
    return deck_fail(deck, blamed,
                     "allows no split of %d x %d points among %d rank(s): mpi.px times mpi.py must "
                     "be the number of ranks, and parts must be 2 or more points wide",
                     s->grid_nx, s->grid_ny, ranks);
  s->mpi_px = split.parts[0];
  s->mpi_py = split.parts[1];
  if (weak && ranks > 1 && deck->line[KEY_verify_sum_squares] > 0) {
    s->verify_sum_squares = NAN;
    add_text(notes,
             "the expected verify.sum_squares is dropped, since the grid grows with the ranks");
  }
  return true;
}

static Earth earth_of(const Settings *s, const Split *split) {
  double h = s->grid_length_x / s->grid_nx;
  Earth e = {.h = h,
             .length = {h * split->points[0], h * split->points[1]},
             .depth = s->grid_depth,
             .warp = s->grid_warp,
             .nz = s->grid_nz,
             .periodic = split->periodic,
             .topography = s->grid_topography,
             .height = s->grid_topography == FLAT ? 0 : s->grid_topography_height,
             .width = s->grid_topography_width,
             .periods = s->grid_topography_periods,
             .stretch = s->grid_stretch,
             .stretch_width = s->grid_stretch_width,
             .layers = s->material_vp.count};
  for (int n = 0; n < e.layers; n++) {
    double vp = s->material_vp.values[n], vs = s->material_vs.values[n],
           density = s->material_density.values[n];
    e.floor[n] = s->material_interfaces.values[n];
    e.density[n] = density;
    e.mu[n] = density * vs * vs;
    e.lambda[n] = density * (vp * vp - 2 * vs * vs);
  }
  return e;
}

Recipe recipe_of(const Settings *s) {
  Split split = split_of(s);
  return (Recipe){
      .fill = s->problem_fill,
      .geometry = s->problem_operator,
      // The benchmark fills have no lengths, and a spacing of 1 would hide a wrong power.
      .spacing = s->problem_fill == ELASTIC ? s->grid_length_x / s->grid_nx : 0.5,
      .points = {split.points[0], split.points[1], s->grid_nz},
      .closed = {is_closed(s, TOP), is_closed(s, BOTTOM)},
      .periodic = split.periodic,
      .per_density = s->run_mode == WAVE,
      .seed = s->problem_seed,
      .earth = earth_of(s, &split)};
}
