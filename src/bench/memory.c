#include "bench/memory.h"
#include "bench/sample.h"
#include "device/host_memory.h"
#include "kernels/cpu/widths.h"

// Besides u and lu, a wave needs two more fields.
enum { WAVE_COMPONENTS = 6 };

static bool check_room(double needed, int sharers, double available, const char *kind) {
  return needed * sharers <= available ||
         fail(DOES_NOT_FIT,
              "the grid needs %.4g GB of %s memory for %d rank(s), and %.4g GB is available",
              needed * sharers / 1e9, kind, sharers, available / 1e9);
}

static Footprint footprint_of(const Run *run) {
  const Settings *s = run->settings;
  const Operands *op = &run->block.op;
  int threads = run->machine->own.cores.threads;
  double halos = halo_bytes(&run->split, op);
  const int *global = run->recipe.points;
  double profiles = s->problem_fill == ELASTIC
                        ? sizeof(Profiles) * ((double)op->nx + op->ny + op->nz)
                        : sizeof(double) * ((double)global[0] + global[1] + global[2]);
  Footprint f = {(double)run->block.bytes + halos + profiles, profiles};
  if (s->verify_points != NO_POINTS) f.host_bytes += judging_bytes(threads);
  if (s->output_snapshots[0]) f.host_bytes += 4 * sizeof(double) * (double)op->plane;
  if (device->is_gpu) return (Footprint){f.device_bytes, f.host_bytes + halos};
  return (Footprint){0, f.host_bytes + f.device_bytes + (double)threads * CPU_WORK_SPACE_BYTES};
}

bool plan_memory(Run *run) {
  const Settings *s = run->settings;
  Span x = span_of(&run->split, ranks.rank, 0), y = span_of(&run->split, ranks.rank, 1);
  int spare = s->run_mode == WAVE ? WAVE_COMPONENTS : 0, sharers = run->machine->own.sharers;
  double available = (double)device->free_bytes();
  // The arrays alone first, in floating point, since a size that is refused may not fit an integer.
  double plane = (x.count + 2.0 * REACH) * (y.count + 2.0 * REACH);
  double arrays = sizeof(double) * plane * (s->grid_nz + 2 * GHOST_PLANES) *
                  (components_of(run->recipe.geometry) + spare);
  if (!check_room(arrays, sharers, available, device->is_gpu ? "device" : "host")) return false;
  if (plane > MAX_EXTENT)
    return deck_fail(run->deck, KEY_grid_nx,
                     "and grid.ny give one rank more than 2^30 points a plane");
  run->block = plan_block(&run->recipe, x, y, spare, s->run_layout == PADDED);
  run->footprint = footprint_of(run);
  double on_host = run->footprint.host_bytes;
  if (run->machine->info.uses_host_memory) on_host += run->footprint.device_bytes;
  return check_room(run->footprint.device_bytes, sharers, available, "device") &&
         check_room(on_host, ranks.node_size, (double)host_free_bytes(), "host");
}
