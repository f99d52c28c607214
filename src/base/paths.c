#include "base/paths.h"
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool join(Path joined, const char *folder, const char *name) {
  errno = ENAMETOOLONG;
  return snprintf(joined, sizeof(Path), "%s%s%s", folder, *folder ? "/" : "", name) < PATH_MAX;
}

// /dev/stdout and /dev/fd lead to /proc/PID/fd.
static int descriptor_named(const char *resolved) {
  int process, descriptor, thread;
  bool named = sscanf(resolved, "/proc/%d/fd/%d", &process, &descriptor) == 2 ||
               sscanf(resolved, "/proc/%d/task/%d/fd/%d", &process, &thread, &descriptor) == 3;
  return named && process == getpid() ? descriptor : -1;
}

bool resolve_path(const char *path, Path resolved) {
  enum { MOST_LINKS = 40 };
  Path next, copy, folder;
  if (!join(next, "", path)) return false;
  for (int links = 0; links < MOST_LINKS; links++) {
    memcpy(copy, next, sizeof copy);
    if (!realpath(dirname(copy), folder) || !join(resolved, folder, basename(next))) return false;
    Path target = "";
    if (descriptor_named(resolved) >= 0 || readlink(resolved, target, sizeof target - 1) < 0)
      return true;
    if (!join(next, target[0] == '/' ? "" : folder, target)) return false;
  }
  errno = ELOOP;
  return false;
}

int descriptor_of(const char *path) {
  if (strcmp(path, "-") == 0) return STDOUT_FILENO;
  Path resolved;
  if (!resolve_path(path, resolved)) return -1;
  if (descriptor_named(resolved) >= 0) return descriptor_named(resolved);
  struct stat named, standard;
  if (stat(resolved, &named) != 0 || !S_ISREG(named.st_mode)) return -1;
  for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fstat(descriptor, &standard) == 0 && standard.st_dev == named.st_dev &&
        standard.st_ino == named.st_ino)
      return descriptor;
  return -1;
}

bool is_stream(const char *path) {
  struct stat status;
  return descriptor_of(path) >= 0 ||
         (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool identify_file(const char *path, Path identity) {
  struct stat status;
  if ((strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, &status) : stat(path, &status)) != 0)
    return resolve_path(path, identity) || join(identity, "", path);
  snprintf(identity, sizeof(Path), "%lx:%lx", (unsigned long)status.st_dev,
           (unsigned long)status.st_ino);
  return S_ISREG(status.st_mode);
}

bool same_file(const char *a, const char *b) {
  Path first, second;
  return identify_file(a, first) && identify_file(b, second) && strcmp(first, second) == 0;
}

static bool find_pipe(const char *path, struct stat *status) {
  return (strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, status) : stat(path, status)) == 0 &&
         (S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode));
}

bool same_destination(const char *a, const char *b) {
  struct stat first, second;
  return same_file(a, b) || (descriptor_of(a) >= 0 && descriptor_of(a) == descriptor_of(b)) ||
         (find_pipe(a, &first) && find_pipe(b, &second) && first.st_dev == second.st_dev &&
          first.st_ino == second.st_ino);
}
