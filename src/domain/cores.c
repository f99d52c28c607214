#include "domain/cores.h"
#include "base/failure.h"
#include "domain/ranks.h"
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static cpu_set_t usable_processors(void) {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) {
    CPU_ZERO(&set);
    for (int cpu = 0; cpu < min_int(omp_get_num_procs(), CPU_SETSIZE); cpu++) CPU_SET(cpu, &set);
  }
  // With OMP_PROC_BIND this thread has been pinned to the first place already.
  for (int place = 0; place < omp_get_num_places(); place++) {
    int count = omp_get_place_num_procs(place), *ids = allocate(count, sizeof(int));
    omp_get_place_proc_ids(place, ids);
    for (int n = 0; n < count; n++) CPU_SET(ids[n], &set);
    free(ids);
  }
  return set;
}

// The lowest-numbered processor of the same core.
static int core_of(int cpu) {
  char text[128];
  snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
  FILE *file = fopen(text, "r");
  if (!file) return cpu;
  int core = fgets(text, sizeof text, file) ? (int)strtol(text, NULL, 10) : cpu;
  fclose(file);
  return core;
}

// A member of `own` that n ranks of the node have counts as 1/n.
static int share_of(const cpu_set_t *own, int *in_use) {
  cpu_set_t *all = gather_on_node(own, sizeof *own);
  double share = 1e-9;
  *in_use = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    int users = 0;
    for (int rank = 0; rank < ranks.node_size; rank++) users += CPU_ISSET(cpu, &all[rank]) != 0;
    *in_use += users > 0;
    if (CPU_ISSET(cpu, own)) share += 1.0 / users;
  }
  free(all);
  return (int)share;
}

static CoreShare find_share(void) {
  cpu_set_t processors = usable_processors(), cores;
  CPU_ZERO(&cores);
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    if (CPU_ISSET(cpu, &processors)) CPU_SET(core_of(cpu), &cores);
  int processors_in_use, cores_in_use;
  int threads =
      min_int(max_int(share_of(&processors, &processors_in_use), 1), omp_get_max_threads());
  threads = min_int(threads, omp_get_thread_limit());
  omp_set_num_threads(threads);
  return (CoreShare){threads, threads > share_of(&cores, &cores_in_use),
                     processors_in_use < sysconf(_SC_NPROCESSORS_ONLN)};
}

CoreShare take_share_of_cores(void) {
  static CoreShare share; // a second search would start from the lowered count
  if (!share.threads) share = find_share();
  return share;
}
