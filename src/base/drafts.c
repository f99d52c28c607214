#include "base/drafts.h"
#include "base/failure.h"
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char drafts[8][PATH_MAX + 16];
static struct sigaction earlier[NSIG];

void drop_draft(const char *name) {
  if (name[0]) unlink(name);
  *(char *)name = 0;
}

void drop_all_drafts(void) {
  for (int n = 0; n < COUNT_OF(drafts); n++) drop_draft(drafts[n]);
}

static void on_signal(int number) {
  drop_all_drafts();
  sigaction(number, &earlier[number], NULL);
  raise(number);
}

// A handler that MPI or a profiler has set may let the process go on, unless it is for a crash.
static bool ends_the_process(int number) {
  switch (number) {
  case SIGCHLD:
  case SIGCONT:
  case SIGTSTP:
  case SIGTTIN:
  case SIGTTOU:
  case SIGURG:
  case SIGWINCH: return false;
  case SIGABRT:
  case SIGBUS:
  case SIGFPE:
  case SIGILL:
  case SIGSEGV: return earlier[number].sa_handler != SIG_IGN;
  default: return earlier[number].sa_handler == SIG_DFL;
  }
}

static void guard_drafts(void) {
  static bool guarded;
  if (guarded) return;
  guarded = true;
  atexit(drop_all_drafts);
  for (int number = 1; number < NSIG; number++)
    if (sigaction(number, NULL, &earlier[number]) == 0 && ends_the_process(number))
      sigaction(number, &(struct sigaction){.sa_handler = on_signal}, NULL);
}

int open_draft(const char *folder, const char **name) {
  guard_drafts();
  for (int n = 0; n < COUNT_OF(drafts); n++) {
    if (drafts[n][0]) continue;
    snprintf(drafts[n], sizeof drafts[n], "%s/.sw4ck-XXXXXX", folder);
    int descriptor = mkstemp(drafts[n]);
    if (descriptor < 0) drafts[n][0] = 0;
    *name = drafts[n];
    return descriptor;
  }
  abandon("too many temporary files are open");
}
