#include "resources/binaries/content.h"
#include "base/failure.h"
#include "resources/binaries/tools.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

char *saved_copy(Content content) {
  char *copy = new_scratch_path();
  FILE *file = fopen(copy, "wbe");
  bool is_written = file && fwrite(content.bytes, 1, content.size, file) == content.size;
  if (!close_checked(file) || !is_written) fail(MACHINE_FAILED, "%s: %s", copy, strerror(errno));
  return copy;
}

Content map_file(const char *path) {
  Content file = {.bytes = "", .path = path};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0) {
    fail(BAD_INPUT, "%s: %s", path, strerror(errno));
  } else if (status.st_size > 0) {
    // libelf takes a writable image. The file itself is never written.
    void *bytes = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                       descriptor, 0);
    if (bytes == MAP_FAILED)
      fail(MACHINE_FAILED, "%s: %s", path, strerror(errno));
    else
      file = (Content){.bytes = bytes, .size = status.st_size, .path = path};
  }
  if (descriptor >= 0) close(descriptor);
  return file;
}

void unmap_file(Content file) {
  if (file.size) munmap((void *)file.bytes, file.size);
}

void doubt_damage(Findings *findings, const char *what) {
  doubt_file(findings, "%s is cut short or damaged; build it again, or give a whole copy", what);
}

void doubt_bitcode(Findings *findings) {
  doubt_file(findings, "its code is not compiled yet, as with -fgpu-rdc or -flto; registers are "
                       "allocated at the link, so give the linked program or library");
}

void doubt_portable_code(Findings *findings, const char *form, const char *arch) {
  if (wants_arch(findings, arch))
    doubt_file(findings,
               "some code for %s is only %s, whose registers are not allocated yet; give a linked "
               "build with machine code for it, or choose another architecture with --arch",
               arch, form);
}
