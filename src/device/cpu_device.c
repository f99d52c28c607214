#include "base/failure.h"
#include "device/device.h"
#include "device/host_memory.h"
#include "kernels/cpu/widths.h"
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

const Device *device = &cpu_device;

#ifndef SW4CK_GPU
const Device *gpu_device(void) { return NULL; }
#endif

static int count(const char **why_none) {
  (void)why_none;
  return 1;
}

static void describe(int index, DeviceInfo *info) {
  (void)index;
  *info = (DeviceInfo){.memory = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                       .units = (int)sysconf(_SC_NPROCESSORS_ONLN),
                       .wavefront = sw4ck_cpu_loops()->lanes,
                       .has_code = true};
  struct utsname system;
  uname(&system);
  snprintf(info->name, sizeof info->name, "%s", system.machine);
  snprintf(info->arch, sizeof info->arch, "%s", sw4ck_cpu_loops()->instructions);
  FILE *file = fopen("/proc/cpuinfo", "r");
  if (!file) return;
  char line[512];
  while (fgets(line, sizeof line, file) &&
         sscanf(line, "model name : %255[^\n]", info->name) != 1) {
  }
  fclose(file);
}

static void open_cpu(int index) { (void)index; }

static void *allocate_pages(size_t bytes, Placement placement) {
  (void)placement;
  const size_t huge_page = 2 << 20;
  void *memory;
  if (failure.code) return NULL;
  if (posix_memalign(&memory, bytes >= 4 * huge_page ? huge_page : 256, bytes)) {
    fail(DOES_NOT_FIT, "cannot allocate %.3g GB of host memory", (double)bytes / 1e9);
    return NULL;
  }
  // A tile touches hundreds of rows, which would each take an entry of the TLB.
  if (bytes >= 4 * huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static void release(void *memory, Placement placement) {
  (void)placement;
  free(memory);
}

static void copy(void *to, const void *from, size_t bytes) {
  if (failure.code) return;
#pragma omp parallel if (bytes > 1 << 16)
  {
    size_t threads = omp_get_num_threads(), thread = omp_get_thread_num();
    size_t first = bytes * thread / threads, end = bytes * (thread + 1) / threads;
    memcpy((char *)to + first, (const char *)from + first, end - first);
  }
}

static void launch(const Stage *stage, Application *application) {
  const char *error = failure.code ? NULL : stage->launch(application);
  if (error) fail(MACHINE_FAILED, "%s failed: %s", stage->name, error);
}

static void stream(const Operands *op) {
  if (!failure.code) sw4ck_cpu_loops()->stream(op);
}

static double marks[MARKS];
static void mark(int number) { marks[number] = omp_get_wtime(); }
static double elapsed_ms(int from, int to) { return 1e3 * (marks[to] - marks[from]); }
static void nothing_to_wait_for(void) {}
static void range(const char *name) { (void)name; }

const Device cpu_device = {.backend = "cpu",
                           .count = count,
                           .describe = describe,
                           .open = open_cpu,
                           .free_bytes = host_free_bytes,
                           .allocate = allocate_pages,
                           .release = release,
                           .copy = copy,
                           .launch = launch,
                           .stream = stream,
                           .mark = mark,
                           .signal = nothing_to_wait_for,
                           .wait = nothing_to_wait_for,
                           .await_signal = nothing_to_wait_for,
                           .elapsed_ms = elapsed_ms,
                           .copy_beside = copy,
                           .range = range};
