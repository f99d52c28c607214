// Chooses each rank's back end, device and threads.
#include "bench/run.h"
#include "domain/cores.h"
#include "report/devices.h"
#include "report/json.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  char host[64], id[32];
  int device, sharers;
  CoreShare cores;
} Seat;

static bool choose_backend(Run *run) {
  Settings *s = &run->deck.settings;
  const Device *gpu = gpu_device();
  int built = !gpu ? CPU : strcmp(gpu->backend, "hip") == 0 ? HIP : CUDA;
  device = &cpu_device;
  if (s->run_backend > CPU && s->run_backend != built)
    return deck_fail(&run->deck, KEY_run_backend,
                     "is not in this build; configure with -DENABLE_%s=ON",
                     s->run_backend == HIP ? "HIP" : "CUDA");
  if (gpu && s->run_backend != CPU) {
    const char *why = "";
    bool seen = gpu->count(&why) > 0;
    if (reduced(seen, MAXIMUM) > 0 || s->run_backend != UNSET) {
      device = gpu;
      if (!seen) fail(MACHINE_FAILED, "no %s device: %s", gpu->backend, why);
    } else {
      json_array_append_new(
          run->notes,
          json_sprintf("running on the CPU, since there is no %s device: %s", gpu->backend, why));
    }
  }
  s->run_backend = device->is_gpu ? built : CPU;
  return agree();
}

static int open_device(Run *run) {
  const char *why;
  int count = device->count(&why), asked = run->deck.settings.run_device;
  int index = asked == UNSET ? ranks.node_rank % count : asked;
  if (index >= count) {
    char *list = device_list_as_text();
    fail(BAD_INPUT, "run.device = %d, but the %s back end has %d device(s):\n%s", asked,
         device->backend, count, list);
    free(list);
    return index;
  }
  device->open(index);
  device->describe(index, &run->info);
  if (!run->info.has_code)
    fail(MACHINE_FAILED, "this build has no code for %s (%s); add that to CMAKE_%s_ARCHITECTURES",
         run->info.name, run->info.arch, run->deck.settings.run_backend == HIP ? "HIP" : "CUDA");
  return index;
}

static bool check_halo_path(const Run *run) {
  if (run->deck.settings.mpi_halo != DEVICE_HALO) return true;
  if (!device->is_gpu) return deck_fail(&run->deck, KEY_mpi_halo, "= device needs a GPU back end");
  return mpi_takes_device_memory(device->backend) ||
         deck_fail(&run->deck, KEY_mpi_halo,
                   "= device, but %s says that it cannot take device pointers; use staged",
                   ranks.library);
}

static void report_seats(Run *run, const Seat *seats) {
  json_t *mapping = json_array();
  int sharing_devices = 0, sharing_cores = 0;
  for (int rank = 0; rank < ranks.size; rank++) {
    const Seat *seat = &seats[rank];
    json_array_append_new(mapping,
                          json_pack("{si ss si ss* si}", "rank", rank, "host", seat->host, "device",
                                    seat->device, "device_id", seat->id[0] ? seat->id : NULL,
                                    "threads", seat->cores.threads));
    sharing_devices += device->is_gpu && seat->sharers > 1;
    sharing_cores += seat->cores.shares_cores;
  }
  put(run->report, "mapping", mapping);
  if (sharing_devices)
    json_array_append_new(
        run->notes, json_sprintf("%d ranks share a device with another rank", sharing_devices));
  if (sharing_cores)
    json_array_append_new(run->notes,
                          json_sprintf("the threads of %d rank(s) share cores", sharing_cores));
  if (!device->is_gpu && seats[0].cores.pinned_narrowly)
    json_array_append_new(run->notes,
                          json_string("ranks are pinned to part of the node; `srun -c N` or "
                                      "`mpirun --bind-to none` gives them more threads"));
}

bool choose_machine(Run *run) {
  if (!choose_backend(run) || !deck_check_scopes(&run->deck, run->notes) || !check_halo_path(run))
    return false;
  static CoreShare cores; // taken once: a sweep would otherwise start from the lowered count
  if (!cores.threads) cores = take_share_of_cores();
  Seat seat = {.device = open_device(run), .cores = cores};
  if (!agree()) return false;
  gethostname(seat.host, sizeof seat.host - 1);
  memcpy(seat.id, run->info.id, sizeof seat.id);
  Seat *seats = gather_on_node(&seat, sizeof seat);
  for (int rank = 0; rank < ranks.node_size; rank++)
    seat.sharers += strcmp(seats[rank].id, seat.id) == 0;
  free(seats);
  run->device_sharers = seat.sharers;

  DeviceInfo cpu;
  cpu_device.describe(0, &cpu);
  put(run->report, "backend", json_string(device->backend));
  put(run->report, "ranks", json_integer(ranks.size));
  put(run->report, "threads", json_integer(cores.threads));
  put(run->report, "build", build_as_json());
  const DeviceInfo *gpu = device->is_gpu ? &run->info : NULL;
  put(run->report, "machine",
      json_pack("{ss ss? ss? ss? ss? ss}", "cpu", cpu.name, "device", gpu ? gpu->name : NULL,
                "arch", gpu ? gpu->arch : NULL, "driver", gpu ? gpu->driver : NULL, "runtime",
                gpu ? gpu->runtime : NULL, "mpi", ranks.library));
  seats = gather_all(&seat, sizeof seat);
  report_seats(run, seats);
  free(seats);
  return true;
}
