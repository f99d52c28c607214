#include "base/files.h"
#include "base/failure.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *read_text(const char *path, int megabytes) {
  size_t limit = (size_t)megabytes << 20;
  FILE *file = fopen(path, "rb");
  if (!file) {
    fail(BAD_INPUT, "%s: %s", path, strerror(errno));
    return NULL;
  }
  char *text = allocate(limit + 2, 1);
  size_t size = fread(text, 1, limit + 1, file);
  if (ferror(file))
    fail(BAD_INPUT, "%s: %s", path, strerror(errno));
  else if (strlen(text) < size)
    fail(BAD_INPUT, "%s: this is a binary or UTF-16 file; save it as plain UTF-8 text", path);
  else if (size > limit)
    fail(BAD_INPUT, "%s: larger than the limit of %d MB", path, megabytes);
  fclose(file);
  if (!failure.code) return text;
  free(text);
  return NULL;
}

// A seismogram stays open while a snapshot is written, so two drafts can exist at once.
static char drafts[2][PATH_MAX + 16];

static void remove_drafts(int signal_number) {
  for (int n = 0; n < COUNT_OF(drafts); n++)
    if (drafts[n][0]) unlink(drafts[n]);
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

static void guard_drafts(void) {
  const int fatal[] = {SIGHUP, SIGINT, SIGTERM, SIGXCPU};
  for (int n = 0; n < COUNT_OF(fatal); n++)
    if (signal(fatal[n], remove_drafts) == SIG_IGN) signal(fatal[n], SIG_IGN);
  signal(SIGXFSZ, SIG_IGN); // the write fails instead
}

static bool cannot_write(const char *path) {
  return fail(MACHINE_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static bool is_stream(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool output_open(Output *output, const char *path) {
  *output = (Output){0};
  snprintf(output->path, sizeof output->path, "%s", path);
  if (strcmp(path, "-") == 0 || is_stream(path)) {
    output->stream = strcmp(path, "-") ? fopen(path, "w") : stdout;
    return output->stream || cannot_write(path);
  }
  mode_t mask = umask(0);
  umask(mask);
  struct stat status = {.st_mode = 0666 & ~mask};
  if (stat(path, &status) == 0) {
    errno = EISDIR;
    if (S_ISDIR(status.st_mode) || access(path, W_OK) || !realpath(path, output->path))
      return cannot_write(path);
  }
  guard_drafts();
  char *draft = drafts[drafts[0][0] != 0];
  snprintf(draft, sizeof drafts[0], "%s.XXXXXX", output->path);
  int descriptor = mkstemp(draft);
  if (descriptor < 0) {
    draft[0] = 0;
    return cannot_write(path);
  }
  fchmod(descriptor, status.st_mode & 0777);
  output->draft = draft;
  output->stream = fdopen(descriptor, "w");
  if (!output->stream) abandon("out of memory");
  return true;
}

void output_discard(Output *output) {
  if (output->stream && output->stream != stdout) fclose(output->stream);
  if (output->draft) {
    unlink(output->draft);
    output->draft[0] = 0;
  }
  output->stream = NULL;
  output->draft = NULL;
}

bool output_commit(Output *output) {
  bool written = fflush(output->stream) == 0 && !ferror(output->stream);
  if (written && output->draft)
    written = fsync(fileno(output->stream)) == 0 && rename(output->draft, output->path) == 0;
  if (!written) cannot_write(output->stream == stdout ? "standard output" : output->path);
  output_discard(output);
  return written;
}

bool output_possible(const char *path) {
  if (is_stream(path))
    return access(path, W_OK) == 0 || cannot_write(path); // opening would end a pipe
  Output output;
  bool possible = output_open(&output, path);
  output_discard(&output);
  return possible;
}

bool same_file(const char *a, const char *b) {
  struct stat first, second;
  if (stat(a, &first) || stat(b, &second)) return strcmp(a, b) == 0;
  return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
