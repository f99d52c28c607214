#include "library/sw4/host_program.h"
#include "base/launched.h"
#include "library/sw4/branch.h"
#include "library/sw4/wrapping.h"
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

static atomic_bool was_called;

static void report_no_calls(void) {
  if (!was_called && as_launched().rank == 0)
    fputs("sw4ck: the adapter is linked, but SW4 called none of the routines that it replaces\n",
          stderr);
}

// The two branches share the symbols of the windows, but not where their arrays are.
__attribute__((constructor)) void sw4ck_check_host_program(void) {
  bool has_operators = own_curvilinear && own_cartesian && own_stretched;
  bool has_windows = own_curvilinear_window && own_cartesian_window;
  if (has_operators && has_windows) {
    atexit(report_no_calls);
    return;
  }
  fprintf(stderr,
          "sw4ck: this program lacks the operators that the adapter replaces, so it is %s, or "
          "another version with other arguments. The adapter is for SW4's %s, from version 3.0, in "
          "double precision; link this program without the flags of %s\n",
          has_windows ? sw4ck_branch.other_branch : "SW4 in single precision", sw4ck_branch.name,
          sw4ck_branch.package);
  exit(EXIT_FAILURE);
}

static void start(void) {
  was_called = true;
  sw4ck_start_branch(as_launched().rank == 0);
}

void sw4ck_note_call(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}
