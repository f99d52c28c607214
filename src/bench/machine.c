#include "bench/machine.h"
#include "base/failure.h"
#include "domain/ranks.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *build_option(int backend) { return backend == HIP ? "HIP" : "CUDA"; }

static int built_backend(void) {
  const Device *gpu = gpu_device();
  return !gpu ? CPU : strcmp(gpu->backend, "hip") == 0 ? HIP : CUDA;
}

int choose_backend(const Deck *deck, Texts *notes) {
  int asked = deck->settings.run_backend;
  const Device *gpu = gpu_device();
  int built = built_backend();
  device = &cpu_device;
  if (asked > CPU && asked != built) {
    deck_fail(deck, KEY_run_backend, "is not in this build; configure with -DENABLE_%s=ON",
              build_option(asked));
  } else if (gpu && asked != CPU) {
    const char *why = "";
    bool seen = gpu->count(&why) > 0;
    if (reduced(seen, MAXIMUM) > 0 || asked != UNSET) {
      device = gpu;
      if (!seen) fail(MACHINE_FAILED, "no %s device: %s", gpu->backend, why);
    } else {
      add_text(notes, "running on the CPU, since there is no %s device: %s", gpu->backend, why);
    }
  }
  return !agree() ? UNSET : device->is_gpu ? built : CPU;
}

static void refuse_index(int asked, int count) {
  char *list = new_text("%s", "");
  for (int index = 0; index < count; index++) {
    DeviceInfo info;
    device->describe(index, &info);
    char *longer = new_text("%s\n  %d: %s (%s)", list, index, info.name, info.arch);
    free(list);
    list = longer;
  }
  fail(BAD_INPUT, "run.device = %d, but the %s back end has %d device(s):%s", asked,
       device->backend, count, list);
  free(list);
}

static int open_device(const Settings *s, DeviceInfo *info) {
  const char *why;
  int count = device->count(&why);
  int index = s->run_device == UNSET ? ranks.node_rank % count : s->run_device;
  if (index >= count) {
    refuse_index(index, count);
    return index;
  }
  device->open(index);
  device->describe(index, info);
  if (!info->has_code)
    fail(MACHINE_FAILED, "this build has no code for %s (%s); add that to CMAKE_%s_ARCHITECTURES",
         info->name, info->arch, build_option(built_backend()));
  return index;
}

static bool check_halo_path(const Deck *deck) {
  if (deck->settings.mpi_halo != DEVICE_HALO) return true;
  if (!device->is_gpu) return deck_fail(deck, KEY_mpi_halo, "= device needs a GPU back end");
  return mpi_takes_device_memory(device->backend) ||
         deck_fail(deck, KEY_mpi_halo,
                   "= device, but %s says that it cannot take device pointers; use staged%s",
                   ranks.library,
                   strcasestr(ranks.library, "CRAY MPICH")
                       ? ", or link Cray's GTL library and set MPICH_GPU_SUPPORT_ENABLED=1"
                       : "");
}

static void note_sharing(const Seat *seats, Texts *notes) {
  int sharing_devices = 0, sharing_cores = 0;
  for (const Seat *seat = seats; seat < seats + ranks.size; seat++) {
    sharing_devices += device->is_gpu && seat->sharers > 1;
    sharing_cores += seat->cores.shares_cores;
  }
  if (sharing_devices)
    add_text(notes, "%d ranks share a device with another rank", sharing_devices);
  if (sharing_cores) add_text(notes, "the threads of %d rank(s) share cores", sharing_cores);
  if (!device->is_gpu && seats[0].cores.pinned_narrowly)
    add_text(notes, "ranks are pinned to part of the node; `srun -c N` or "
                    "`mpirun --bind-to none` gives them more threads");
}

bool open_machine(Machine *machine, const Deck *deck, Texts *notes) {
  Seat *own = &machine->own;
  *own = (Seat){.cores = take_share_of_cores()};
  if (check_halo_path(deck)) own->device = open_device(&deck->settings, &machine->info);
  if (!agree()) return false;
  gethostname(own->host, sizeof own->host - 1);
  memcpy(own->id, machine->info.id, sizeof own->id);
  Seat *neighbours = gather_on_node(own, sizeof *own);
  for (int rank = 0; rank < ranks.node_size; rank++)
    own->sharers += strcmp(neighbours[rank].id, own->id) == 0;
  free(neighbours);
  machine->seats = gather_all(own, sizeof *own);
  note_sharing(machine->seats, notes);
  return true;
}
