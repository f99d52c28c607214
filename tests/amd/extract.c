// extract PROGRAM ARCH FOLDER: copies a program's code objects for one architecture to the folder.
// The analyser finds them, and the linker sends them here in place of its reader (--wrap).
#include "base/failure.h"
#include "resources/binaries/containers.h"
#include "resources/binaries/content.h"
#include <stdio.h>
#include <stdlib.h>

static const char *folder;

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __wrap_read_amd_code_objects(Findings *findings, const Texts *paths) {
  static int count;
  (void)findings;
  for (int n = 0; n < paths->count; n++) {
    Content code = map_file(paths->items[n]);
    char *path = new_text("%s/.code-%d", folder, count++);
    FILE *copy = fopen(path, "wb");
    if (!copy) abandon("cannot write a code object");
    size_t written = fwrite(code.bytes, 1, code.size, copy);
    if (fclose(copy) != 0 || written != code.size) abandon("cannot write a code object");
    free(path);
    unmap_file(code);
  }
}

int main(int argc, char **argv) {
  if (argc != 4) abandon("usage: extract PROGRAM ARCH FOLDER");
  folder = argv[3];
  Findings findings = {.arch = argv[2]};
  read_resource_file(&findings, argv[1]);
  if (failure.code) abandon(failure.message);
  return 0;
}
