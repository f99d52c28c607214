#include "base/files.h"
#include "base/failure.h"
#include "base/temporary_files.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *read_text(const char *path, int megabytes) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    fail(BAD_INPUT, "%s: %s", path, strerror(errno));
    return NULL;
  }
  char *text = NULL;
  size_t size = 0;
  for (size_t piece = 4096; !failure.code && !feof(file) && !ferror(file); piece *= 2) {
    size_t limit = (size_t)megabytes << 20,
           wanted = size + piece > limit ? limit + 1 - size : piece;
    text = reallocate(text, size + wanted + 1);
    size_t got = fread(text + size, 1, wanted, file);
    if (ferror(file))
      fail(BAD_INPUT, "%s: %s", path, strerror(errno));
    else if (memchr(text + size, 0, got))
      fail(BAD_INPUT, "%s: this is a binary or UTF-16 file; save it as plain UTF-8 text", path);
    else if (size + got > limit)
      fail(BAD_INPUT, "%s: larger than the limit of %d MB", path, megabytes);
    size += got;
    text[size] = 0;
  }
  fclose(file);
  if (!failure.code) return text;
  free(text);
  return NULL;
}

void protect_outputs(void) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

static bool cannot_write(const char *path) {
  return fail(MACHINE_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static FILE *open_descriptor(int descriptor) {
  if (descriptor == STDOUT_FILENO) return stdout;
  int flags = fcntl(descriptor, F_GETFL);
  errno = EBADF;
  int copy = flags < 0 || (flags & O_ACCMODE) == O_RDONLY ? -1 : dup(descriptor);
  return copy < 0 ? NULL : fdopen(copy, "w");
}

static FILE *open_replacement(Output *output, const char *path) {
  mode_t mask = umask(0);
  umask(mask);
  struct stat status = {.st_mode = 0666 & ~mask};
  if (!resolve_path(path, output->path)) return NULL;
  if (stat(output->path, &status) != 0 ? errno != ENOENT : access(output->path, W_OK) != 0)
    return NULL;
  errno = EISDIR;
  if (S_ISDIR(status.st_mode) || path[strlen(path) - 1] == '/') return NULL;
  Path folder;
  memcpy(folder, output->path, sizeof folder);
  int descriptor = open_temporary_file(dirname(folder), &output->temporary);
  if (descriptor < 0) return NULL;
  fchmod(descriptor, status.st_mode & 0777);
  return fdopen(descriptor, "w");
}

bool output_open(Output *output, const char *path) {
  *output = (Output){0};
  snprintf(output->path, sizeof output->path, "%s", path);
  int descriptor = descriptor_of(path);
  output->stream = descriptor >= 0   ? open_descriptor(descriptor)
                   : is_stream(path) ? fopen(path, "w")
                                     : open_replacement(output, path);
  if (output->stream) return true;
  cannot_write(path);
  output_discard(output);
  return false;
}

void output_discard(Output *output) {
  if (output->stream && output->stream != stdout) fclose(output->stream);
  if (output->temporary) remove_temporary_file(output->temporary);
  output->stream = NULL;
  output->temporary = NULL;
}

bool output_commit(Output *output) {
  bool written = fflush(output->stream) == 0 && !ferror(output->stream);
  if (written && output->temporary)
    written = fsync(fileno(output->stream)) == 0 && rename(output->temporary, output->path) == 0;
  // A reader such as `head` may leave when it has seen enough.
  if (!written && errno == EPIPE && output->stream == stdout) {
    clearerr(stdout);
    written = true;
  }
  if (!written) cannot_write(output->stream == stdout ? "standard output" : output->path);
  output_discard(output);
  return written;
}

bool output_possible(const char *path) {
  if (descriptor_of(path) < 0 && is_stream(path))
    return access(path, W_OK) == 0 || cannot_write(path); // opening would end a pipe
  Output output;
  bool possible = output_open(&output, path);
  output_discard(&output);
  return possible;
}
