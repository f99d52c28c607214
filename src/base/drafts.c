#include "base/drafts.h"
#include "base/failure.h"
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char drafts[8][PATH_MAX + 16];
static char draft_folder[PATH_MAX + 16];
static struct sigaction earlier[NSIG];

void drop_draft(const char *name) {
  if (name[0]) unlink(name);
  *(char *)name = 0;
}

// By system calls alone, since a signal handler may not use readdir() or nftw().
static void remove_tree(int parent, const char *name) {
  if (unlinkat(parent, name, 0) == 0) return;
  int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(struct dirent64) char entries[4096];
  for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;)
    for (ssize_t at = 0; at < size;) {
      const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
      if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
        remove_tree(folder, entry->d_name);
      at += entry->d_reclen;
    }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void drop_draft_folder(void) {
  if (draft_folder[0]) remove_tree(AT_FDCWD, draft_folder);
  draft_folder[0] = 0;
}

void drop_all_drafts(void) {
  drop_draft_folder();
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

const char *open_draft_folder(const char *parent) {
  guard_drafts();
  if (draft_folder[0]) return draft_folder;
  snprintf(draft_folder, sizeof draft_folder, "%s/sw4ck-XXXXXX", parent);
  if (mkdtemp(draft_folder)) return draft_folder;
  draft_folder[0] = 0;
  return NULL;
}
