// From settings to this rank's filled arrays.
#include "bench/run.h"
#include "wave/wave.h"

static bool split_grid(Run *run) {
  Settings *s = &run->deck.settings;
  bool weak = s->grid_sizes == PER_RANK;
  Split *split = &run->split;
  // Under weak scaling the grid follows from the split, which is chosen as for a large square.
  *split = (Split){{weak ? MOST_POINTS : s->grid_nx, weak ? MOST_POINTS : s->grid_ny},
                   {max_int(s->mpi_px, 0), max_int(s->mpi_py, 0)},
                   s->grid_sides == PERIODIC};
  KeyNumber blamed = s->mpi_px != UNSET   ? KEY_mpi_px
                     : s->mpi_py != UNSET ? KEY_mpi_py
                                          : KEY_grid_nx;
  bool possible = choose_parts(split, ranks.size);
  for (int d = 0; possible && weak && d < 2; d++) {
    double points = (double)(d ? s->grid_ny : s->grid_nx) * split->parts[d];
    if (points > MOST_POINTS)
      return deck_fail(&run->deck, KEY_grid_nx + d,
                       "makes a global grid of more than %d points across", MOST_POINTS);
    split->points[d] = (int)points;
  }
  if (possible && weak) possible = choose_parts(split, ranks.size); // are they wide enough?
  if (!possible)
    return deck_fail(&run->deck, blamed,
                     "allows no split of %d x %d points among %d rank(s): mpi.px times mpi.py must "
                     "be the number of ranks, and parts must be 2 or more points wide",
                     s->grid_nx, s->grid_ny, ranks.size);
  s->mpi_px = split->parts[0];
  s->mpi_py = split->parts[1];
  if (weak && ranks.size > 1 && run->deck.line[KEY_verify_sum_squares] > 0) {
    s->verify_sum_squares = NAN;
    json_array_append_new(
        run->notes,
        json_string(
            "the expected verify.sum_squares is dropped, since the grid grows with the ranks"));
  }
  return true;
}

static Earth describe_earth(const Settings *s, const Split *split) {
  double h = s->grid_length_x / s->grid_nx;
  Earth e = {.h = h,
             .length = {h * split->points[0], h * split->points[1]},
             .depth = s->grid_depth,
             .warp = s->grid_warp,
             .nz = s->grid_nz,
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

static Recipe describe_problem(const Settings *s, const Split *split) {
  return (Recipe){.fill = s->problem_fill,
                  .points = {split->points[0], split->points[1], s->grid_nz},
                  .closed = {is_closed(s, TOP), is_closed(s, BOTTOM)},
                  .periodic = split->periodic,
                  .per_density = s->run_mode == WAVE,
                  .seed = s->problem_seed,
                  .earth = describe_earth(s, split)};
}

// In floating point, since a size that is refused may not fit an integer.
static bool check_size(const Run *run, Span x, Span y, int spare) {
  double plane = (x.count + 2.0 * REACH) * (y.count + 2.0 * REACH);
  double needed =
      sizeof(double) * plane * (run->recipe.points[2] + 2 * GHOST_PLANES) * (COMPONENTS + spare);
  double available = (double)device->free_bytes();
  if (needed * run->device_sharers > available)
    return fail(MACHINE_FAILED,
                "the grid needs %.4g GB of %s memory for %d rank(s), and %.4g GB is available",
                needed * run->device_sharers / 1e9, device->is_gpu ? "device" : "host",
                run->device_sharers, available / 1e9);
  return plane <= MAX_EXTENT ||
         deck_fail(&run->deck, KEY_grid_nx,
                   "and grid.ny give one rank more than 2^30 points a plane");
}

static bool check_folds(const Run *run) {
  const Earth *e = &run->recipe.earth;
  int at[3];
  if (!find_fold(&run->recipe, &run->block, at)) return true;
  bool below_bottom = place_of_point(e, at[0], at[1], 0).z >= e->depth;
  return deck_fail(&run->deck, below_bottom ? KEY_grid_topography_height : KEY_grid_warp,
                   "folds the grid at x = %g, y = %g (i = %d, j = %d, k = %d); make it smaller, or "
                   "grid.depth larger",
                   at[0] * e->h, at[1] * e->h, at[0] + 1, at[1] + 1, at[2] + 1);
}

bool set_up_problem(Run *run) {
  const Settings *s = &run->deck.settings;
  if (!split_grid(run)) return false;
  run->recipe = describe_problem(s, &run->split);
  Span x = span_of(&run->split, ranks.rank, 0), y = span_of(&run->split, ranks.rank, 1);
  int spare = s->run_mode == WAVE ? WAVE_COMPONENTS : 0;
  if (check_size(run, x, y, spare)) {
    run->block = plan_block(&run->recipe, x, y, spare, device, s->run_layout == PADDED);
    run->block.op.update = s->run_mode == WAVE ? SW4CK_ASSIGN : s->problem_update;
    if (check_folds(run) && s->run_mode == WAVE) prepare_wave(run);
  }
  if (!agree()) return false; // before any rank takes memory that another is still counting
  allocate_block(&run->block, device);
  run->halo = halo_create(&run->split, &run->block.op, s->mpi_halo == DEVICE_HALO);
  make_closures(&run->recipe, run->closures);
  fill_block(&run->recipe, &run->block, (Span){U, COMPONENTS}, device);
  device->wait();
  return true;
}
