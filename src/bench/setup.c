// From settings to this rank's arrays.
#include "bench/memory.h"
#include "deck/problem.h"
#include "stencil/closure.h"

static void check_folds(const Run *run) {
  const Earth *e = &run->recipe.earth;
  int at[3];
  if (!find_fold(&run->block, &run->recipe, at)) return;
  double x = at[0] * e->h, y = at[1] * e->h;
  bool below_bottom = place_of_point(e, x, y, 0).z >= e->depth;
  deck_fail(run->deck, below_bottom ? KEY_grid_topography_height : KEY_grid_warp,
            "folds the grid at x = %g, y = %g (i = %d, j = %d, k = %d); make it smaller, or "
            "grid.depth larger",
            x, y, at[0] + 1, at[1] + 1, at[2] + 1);
}

void use_tables(Run *run, const ClosureTables tables[2]) {
  for (int side = TOP; side <= BOTTOM; side++) {
    run->tables[side] = tables[side];
    sw4ck_closure view = view_of(&tables[side]);
    sw4ck_import_closure(&run->closures[side], &view);
  }
  run->block.op.has_sparse_tables = sw4ck_are_sparse(run->closures, run->recipe.closed);
  if (!run->device_tables) run->device_tables = device->allocate(sizeof run->tables, ON_DEVICE);
  if (!run->device_tables) return;
  device->copy(run->device_tables, run->tables, sizeof run->tables);
  const sw4ck_closure views[] = {view_of(&run->device_tables[TOP]),
                                 view_of(&run->device_tables[BOTTOM])};
  if (device->is_gpu) device->make_resident(&run->resident, views);
  device->wait(); // until then, the copy may still read the host's
}

bool set_up_run(Run *run, const Deck *deck, const Machine *machine) {
  const Settings *s = &deck->settings;
  *run = (Run){.deck = deck,
               .settings = s,
               .machine = machine,
               .recipe = recipe_of(s),
               .split = split_of(s)};
  plan_memory(run);
  if (!agree()) return false; // before any rank takes memory that another is still counting
  run->block.op.update = s->run_mode == WAVE ? SW4CK_ASSIGN : s->problem_update;
  allocate_block(&run->block, &run->recipe);
  check_folds(run);
  run->halo = halo_create(&run->split, &run->block.op, s->mpi_halo == DEVICE_HALO);
  if (s->problem_fill == SW4CK)
    use_tables(run, (ClosureTables[]){counting_tables(), counting_tables()});
  else
    use_tables(run, (ClosureTables[]){real_tables(true), real_tables(false)});
  return agree();
}

void end_run(Run *run) {
  halo_destroy(run->halo);
  device->release(run->device_tables, ON_DEVICE);
  device->release(run->resident, ON_DEVICE);
  release_block(&run->block);
}
