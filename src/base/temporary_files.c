#include "base/temporary_files.h"
#include "base/failure.h"
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char temporary_files[8][PATH_MAX + 16];
static char temporary_folder[PATH_MAX + 16];
static struct sigaction earlier[NSIG];

void remove_temporary_file(const char *name) {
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

void remove_temporary_folder(void) {
  if (temporary_folder[0]) remove_tree(AT_FDCWD, temporary_folder);
  temporary_folder[0] = 0;
}

void remove_temporary_files(void) {
  remove_temporary_folder();
  for (int n = 0; n < COUNT_OF(temporary_files); n++) remove_temporary_file(temporary_files[n]);
}

static void on_signal(int number) {
  remove_temporary_files();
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

static void guard_against_signals(void) {
  static bool guarded;
  if (guarded) return;
  guarded = true;
  atexit(remove_temporary_files);
  for (int number = 1; number < NSIG; number++)
    if (sigaction(number, NULL, &earlier[number]) == 0 && ends_the_process(number))
      sigaction(number, &(struct sigaction){.sa_handler = on_signal}, NULL);
}

int open_temporary_file(const char *folder, const char **name) {
  guard_against_signals();
  for (int n = 0; n < COUNT_OF(temporary_files); n++) {
    if (temporary_files[n][0]) continue;
    snprintf(temporary_files[n], sizeof temporary_files[n], "%s/.sw4ck-XXXXXX", folder);
    int descriptor = mkstemp(temporary_files[n]);
    if (descriptor < 0) temporary_files[n][0] = 0;
    *name = temporary_files[n];
    return descriptor;
  }
  abandon("too many temporary files are open");
}

const char *open_temporary_folder(const char *parent) {
  guard_against_signals();
  if (temporary_folder[0]) return temporary_folder;
  snprintf(temporary_folder, sizeof temporary_folder, "%s/sw4ck-XXXXXX", parent);
  if (mkdtemp(temporary_folder)) return temporary_folder;
  temporary_folder[0] = 0;
  return NULL;
}
