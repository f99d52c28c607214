// The master branch's side of branch.h.
#include "library/sw4/branch.h"
#include "kernels/cpu/widths.h"
#include "library/sw4/kept_space.h"
#include "library/sw4/operator_call.h"
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Branch sw4ck_branch = {.name = "master branch",
                             .package = "sw4ck-sw4",
                             .other_branch = "SW4's GPU branch, which needs sw4ck-sw4-gpu"};

static atomic_bool uses_openmp;

static void note_openmp(void) {
  if (!atomic_load_explicit(&uses_openmp, memory_order_relaxed)) uses_openmp = true;
}

// SW4 runs parallel loops on every rank as it sets up. gcc's make the first of these calls, and
// those of LLVM's compilers the second.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_omp_get_thread_num(void);
SW4CK_API int __wrap_omp_get_thread_num(void) {
  note_openmp();
  return __real_omp_get_thread_num();
}

__attribute__((weak)) void __real___kmpc_for_static_fini(void *place, int thread);
SW4CK_API void __wrap___kmpc_for_static_fini(void *place, int thread) {
  note_openmp();
  __real___kmpc_for_static_fini(place, thread);
}
// NOLINTEND(bugprone-reserved-identifier)

// Without OpenMP, SW4 is run with a rank on every core, so more threads would only crowd them.
void sw4ck_start_branch(bool prints) {
  if (!uses_openmp) omp_set_num_threads(1);
  if (prints)
    fprintf(stderr, "sw4ck: the adapter is active, with %s kernels and %d thread(s) a rank\n",
            sw4ck_cpu_loops()->instructions, omp_get_max_threads());
}

void *sw4ck_allocate_beside_arrays(size_t bytes) { return aligned_alloc(ALIGNMENT_BYTES, bytes); }

void sw4ck_free_beside_arrays(void *memory) { free(memory); }

bool sw4ck_copy(void *to, const void *from, size_t bytes) { return memcpy(to, from, bytes); }

// Every routine zeroes all of lu first, which only the points that are not computed show.
void sw4ck_clear_lu(const OperatorCall *operation) {
  const sw4ck_problem *p = &operation->request.problem;
  size_t row = points_along(p->stored, 0), plane = row * points_along(p->stored, 1),
         halo = REACH * (row + 1);
#pragma omp parallel for schedule(static)
  for (int n = 0; n < 3 * operation->lu_planes; n++) {
    double *values = p->lu + n * plane;
    int k = p->stored.first[2] + n % operation->lu_planes;
    if (!operation->request.window && (k < p->computed.first[2] || k > p->computed.last[2])) {
      memset(values, 0, plane * sizeof *values);
      continue;
    }
    memset(values, 0, halo * sizeof *values);
    for (size_t end = halo + row - REACH; end < plane - halo; end += row)
      memset(values + end - REACH, 0, sizeof *values * 2 * REACH);
    memset(values + plane - halo, 0, halo * sizeof *values);
  }
}

bool sw4ck_await_queue(void) { return true; }

static double *kernel_space(size_t bytes) { return sw4ck_kept_space(KERNEL_SPACE, bytes); }

sw4ck_status sw4ck_place_request(Request *request) {
  request->work_space = kernel_space;
  return SW4CK_OK;
}
