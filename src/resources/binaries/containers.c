#include "resources/binaries/containers.h"
#include "base/failure.h"
#include "base/temporary_files.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/elf_files.h"
#include "resources/binaries/tools.h"
#include "resources/readers/text.h"
#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TEXT_MEGABYTES = 1024, MOST_NESTING = 4 };

static void read_path(Findings *findings, const char *path, int nesting);
static void read_content(Findings *findings, Content content);

static void read_elf(Findings *findings, Content file) {
  if (machine_of(file) == EM_CUDA) {
    read_cubin(findings, file);
  } else if (machine_of(file) == EM_AMDGPU) {
    char *path = file.path ? new_text("%s", file.path) : saved_copy(file);
    read_amd_code_objects(findings, &(Texts){&path, 1});
    if (!file.path) unlink(path);
    free(path);
  } else {
    read_host_elf(findings, file);
  }
}

// The archive's own tables have names that start with a slash.
static void read_member(Findings *findings, Content member, const char *name) {
  const char *outer = findings->member;
  findings->member = name;
  member.nesting++;
  if (*name != '/' && !strstr(name, "__.SYMDEF")) read_content(findings, member);
  findings->member = outer;
}

static void read_archive(Findings *findings, Content archive) {
  Elf *image = open_image(archive), *member;
  size_t end = SARMAG;
  for (Elf_Cmd command = ELF_C_READ_MMAP;
       image && !failure.code && (member = elf_begin(-1, command, image)); elf_end(member)) {
    const Elf_Arhdr *header = elf_getarhdr(member);
    Content content = part_of(archive, elf_getbase(member), header ? header->ar_size : 0);
    if (header && content.size == (size_t)header->ar_size) {
      end = elf_getbase(member) + content.size;
      read_member(findings, content, header->ar_name);
    }
    command = elf_next(member);
  }
  if (end + 1 < archive.size) doubt_damage(findings, "the archive"); // members are padded by one
  elf_end(image);
}

// Its members are files of their own.
static void read_thin_archive(Findings *findings, Content archive) {
  if (!archive.path) {
    doubt_file(findings, "it is a thin archive inside another; give the files that it names");
    return;
  }
  Texts members = lines_of(run_tool(findings->file, "ar", "t", archive.path));
  for (int n = 0; n < members.count && !failure.code; n++) {
    findings->member = members.items[n];
    read_path(findings, members.items[n], archive.nesting + 1);
  }
  findings->member = NULL;
  free_texts(&members);
}

static bool is_compressed(Content file) {
  const char *magics[] = {"\x1f\x8b", "BZh", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd", "PK\3\4"};
  for (int n = 0; n < COUNT_OF(magics); n++)
    if (starts_with(file, magics[n])) return true;
  return false;
}

// Whatever is of no other kind. If it names no kernel, nobody can tell what it was meant to hold.
static void read_plain_text(Findings *findings, Content text) {
  int kernels = findings->usages.count, doubts = findings->doubts.count;
  bool is_report = false;
  if (text.size > (size_t)MOST_TEXT_MEGABYTES << 20) {
    fail(BAD_INPUT, "%s: larger than the limit of %d MB for text", findings->file,
         MOST_TEXT_MEGABYTES);
  } else if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) {
    fail(BAD_INPUT, "%s: this is UTF-16; save it as plain UTF-8 text", findings->file);
  } else if (text.size > 0 && memchr(text.bytes, 0, text.size)) {
    doubt_file(findings, "no kernel found, since it is neither text nor a binary of a known kind; "
                         "give an object file, a library, a program or a compiler's log");
    return;
  } else if (text.size > 0) {
    FILE *stream = fmemopen((void *)text.bytes, text.size, "r");
    if (!stream) abandon("out of memory");
    is_report = read_resource_text(findings, stream);
    fclose(stream);
  }
  if (!is_report && findings->usages.count == kernels && findings->doubts.count == doubts)
    doubt_file(findings, NO_KERNEL_FOUND);
}

static void read_content(Findings *findings, Content content) {
  if (content.nesting > MOST_NESTING)
    fail(BAD_INPUT, "%s: archives are nested too deeply", findings->file);
  else if (starts_with(content, ELFMAG))
    read_elf(findings, content);
  else if (is_bundle(content))
    read_bundle(findings, content);
  else if (starts_with(content, ARMAG))
    read_archive(findings, content);
  else if (starts_with(content, "!<thin>\n"))
    read_thin_archive(findings, content);
  else if (starts_with(content, FATBIN_MAGIC))
    read_fatbins(findings, content);
  else if (starts_with(content, BITCODE_MAGIC))
    doubt_bitcode(findings);
  else if (is_compressed(content))
    doubt_file(findings, "it is compressed; unpack it, or pipe it in as the file -");
  else
    read_plain_text(findings, content);
}

static void read_regular_file(Findings *findings, const char *absolute, int nesting) {
  Content file = map_file(absolute);
  file.nesting = nesting;
  if (!failure.code) read_content(findings, file);
  unmap_file(file);
}

// The toolchain's programs need a file, and a pipe can be read only once.
static void read_stream(Findings *findings, int descriptor) {
  char *copy = new_scratch_path(), buffer[1 << 16];
  FILE *file = fopen(copy, "wbe");
  size_t total = 0, limit = (size_t)MOST_TEXT_MEGABYTES << 20;
  ssize_t got = 0;
  while (file && total <= limit && (got = read(descriptor, buffer, sizeof buffer)) > 0 &&
         fwrite(buffer, got, 1, file))
    total += got;
  if (total > limit)
    fail(BAD_INPUT, "%s: larger than the limit of %d MB for a stream", findings->file,
         MOST_TEXT_MEGABYTES);
  if (!close_checked(file) || got != 0) fail(BAD_INPUT, "%s: %s", findings->file, strerror(errno));
  if (!failure.code) read_path(findings, copy, 0);
  free(copy);
}

static void read_path(Findings *findings, const char *path, int nesting) {
  bool is_standard_input = strcmp(path, "-") == 0;
  if (!may_read(findings, is_standard_input ? "/dev/stdin" : path)) return;
  int descriptor = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  char *absolute = is_standard_input || descriptor < 0 ? NULL : realpath(path, NULL);
  if (descriptor < 0 || fstat(descriptor, &status) != 0)
    fail(BAD_INPUT, "%s: %s", path, strerror(errno));
  else if (!S_ISREG(status.st_mode) || !absolute)
    read_stream(findings, descriptor);
  else
    read_regular_file(findings, absolute, nesting);
  if (descriptor >= 0) close(descriptor);
  free(absolute);
}

void read_resource_file(Findings *findings, const char *path) {
  findings->file = path;
  read_path(findings, path, 0);
  remove_temporary_folder();
}
