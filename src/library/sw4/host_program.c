#include "library/sw4/host_program.h"
#include "base/launched.h"
#include "kernels/cpu/widths.h"
#include "library/sw4/wrapping.h"
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

// Only their addresses are of use here.
OWN_ROUTINE(curvilinear, CURVILINEAR_SYMBOL, void);
OWN_ROUTINE(curvilinear_window, CURVILINEAR_WINDOW_SYMBOL, void);
OWN_ROUTINE(cartesian, CARTESIAN_SYMBOL, void);
OWN_ROUTINE(stretched, STRETCHED_SYMBOL, void);
OWN_ROUTINE(cartesian_window, CARTESIAN_WINDOW_SYMBOL, void);

// The linker prints this section if an object has the symbol, as those of gcc -flto do.
__asm__(".pushsection .gnu.warning.__gnu_lto_slim\n"
        ".string \"sw4ck cannot replace routines that were compiled with -flto. Compile SW4 "
        "without it, or add -ffat-lto-objects\"\n"
        ".popsection");

static atomic_bool uses_openmp, was_called;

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

static void report_no_calls(void) {
  if (!was_called && as_launched().rank == 0)
    fputs("sw4ck: the adapter is linked, but SW4 called none of the routines that it replaces\n",
          stderr);
}

// The GPU branch shares the symbols of the windows, whose arrays are then on the GPU.
__attribute__((constructor)) void sw4ck_check_host_program(void) {
  bool has_operators = own_curvilinear && own_cartesian && own_stretched;
  bool has_windows = own_curvilinear_window && own_cartesian_window;
  if (has_operators && has_windows) {
    atexit(report_no_calls);
    return;
  }
  fprintf(stderr,
          "sw4ck: this program lacks the operators that the adapter replaces, so it is %s. The "
          "adapter is for SW4's master branch, from version 3.0, in double precision; link this "
          "program without the flags of sw4ck-sw4\n",
          has_windows ? "SW4's GPU branch, or a version with other arguments"
                      : "another version of SW4, or in single precision");
  exit(EXIT_FAILURE);
}

// Without OpenMP, SW4 is run with a rank on every core, so more threads would only crowd them.
static void start(void) {
  was_called = true;
  if (!uses_openmp) omp_set_num_threads(1);
  if (as_launched().rank == 0)
    fprintf(stderr, "sw4ck: the adapter is active, with %s kernels and %d thread(s) a rank\n",
            sw4ck_cpu_loops()->instructions, omp_get_max_threads());
}

void sw4ck_note_call(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}
