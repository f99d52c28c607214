#include "resources/binaries/containers.h"
#include "base/drafts.h"
#include "base/failure.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/tools.h"
#include "resources/readers/text.h"
#include "resources/scan.h"
#include <elf.h>
#include <errno.h>
#include <fcntl.h>

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TEXT_MEGABYTES = 1024, BUNDLE_ALIGNMENT = 4096, MOST_NESTING = 4, MOST_TARGETS = 1024 };
static const char BUNDLE_MAGIC[] = "__CLANG_OFFLOAD_BUNDLE__";

// Some bytes, and if they are all of a file, its absolute path.
typedef struct {
  const char *bytes;
  size_t size;
  const char *path;
  int nesting;
} Content;

static void read_path(Findings *findings, const char *path, int nesting);
static void read_content(Findings *findings, Content content);

static bool starts_with(Content content, const char *magic) {
  return content.size >= strlen(magic) && memcmp(content.bytes, magic, strlen(magic)) == 0;
}

static bool is_bundle(Content content) {
  return starts_with(content, BUNDLE_MAGIC) || starts_with(content, "CCOB");
}

static Content part_of(Content whole, size_t offset, size_t size) {
  if (offset > whole.size) offset = whole.size;
  return (Content){.bytes = whole.bytes + offset,
                   .size = size < whole.size - offset ? size : whole.size - offset,
                   .nesting = whole.nesting + 1};
}

static void note_bitcode(Findings *findings) {
  note_file(findings, "its GPU code is not compiled yet, as with -fgpu-rdc; registers are "
                      "allocated at the link, so give the linked program or library");
}

static bool is_amd_code(const char *path) {
  Elf64_Ehdr header = {0};
  FILE *file = fopen(path, "rbe");
  bool is_whole = file && fread(&header, sizeof header, 1, file) == 1;
  if (file) fclose(file);
  return is_whole && header.e_machine == EM_AMDGPU;
}

static void read_codes(Findings *findings, const Texts *codes) {
  if (!failure.code && codes->count && !is_amd_code(codes->items[0]))
    note_bitcode(findings);
  else if (!failure.code)
    read_amd_code_objects(findings, codes);
  for (int n = 0; n < codes->count; n++) unlink(codes->items[n]);
}

static char *saved_copy(Content content) {
  char *copy = new_scratch_path();
  FILE *file = fopen(copy, "wbe");
  bool is_written = file && fwrite(content.bytes, 1, content.size, file) == content.size;
  if (!tool_succeeded(file) || !is_written) fail(MACHINE_FAILED, "%s: %s", copy, strerror(errno));
  return copy;
}

// A newer clang-offload-bundler refuses the names in older bundles, so this reads their table.
static void read_plain_bundle(Findings *findings, Content bundle) {
  struct {
    uint64_t offset, size, name_length;
  } entry;
  uint64_t count = 0;
  Content rest = part_of(bundle, strlen(BUNDLE_MAGIC), SIZE_MAX);
  memcpy(&count, rest.bytes, rest.size < sizeof count ? 0 : sizeof count);
  rest = part_of(rest, sizeof count, SIZE_MAX);
  Texts codes = {0};
  for (; count > 0 && count <= MOST_TARGETS && rest.size >= sizeof entry; count--) {
    memcpy(&entry, rest.bytes, sizeof entry);
    Content name = part_of(rest, sizeof entry, entry.name_length),
            code = part_of(bundle, entry.offset, entry.size);
    if (code.size < entry.size) break;
    if (memmem(name.bytes, name.size, "amdgcn", strlen("amdgcn")))
      append_text(&codes, saved_copy(code));
    rest = part_of(rest, sizeof entry + name.size, SIZE_MAX);
  }
  if (count > 0) fail(BAD_INPUT, "%s: a bundle of GPU code in it is damaged", findings->file);
  read_codes(findings, &codes);
  free_texts(&codes);
}

static void read_compressed_bundle(Findings *findings, const char *path) {
  Texts targets = lines_of(
      run_tool(findings->file, "clang-offload-bundler", "-type=o", "-list", "-input", path));
  Texts words = {0}, codes = {0};
  const char *options[] = {"clang-offload-bundler", "-type=o", "-unbundle", "-input", path};
  for (int n = 0; n < COUNT_OF(options); n++) add_text(&words, "%s", options[n]);
  for (int n = 0; n < targets.count; n++) {
    if (!strstr(targets.items[n], "amdgcn")) continue;
    append_text(&codes, new_scratch_path());
    add_text(&words, "-targets=%s", targets.items[n]);
    add_text(&words, "-output=%s", codes.items[codes.count - 1]);
  }
  append_text(&words, NULL);
  if (codes.count)
    tool_succeeded(
        run_tool_with((ToolCall){.subject = findings->file}, (const char *const *)words.items));
  read_codes(findings, &codes);
  free_texts(&targets);
  free_texts(&words);
  free_texts(&codes);
}

// A compressed bundle has its size after its version and method: in version 2 as four bytes, and
// then as eight. The bundler would take what follows it for more to decompress.
static Content without_padding(Content bundle) {
  struct {
    char magic[4];
    uint16_t version, method;
    uint64_t size;
  } header = {0};
  if (starts_with(bundle, "CCOB") && bundle.size >= sizeof header)
    memcpy(&header, bundle.bytes, sizeof header);
  if (header.version == 2) header.size &= UINT32_MAX;
  if (header.version >= 2 && header.size < bundle.size) bundle.size = header.size;
  return bundle;
}

// The linker joins the bundles of all objects in one section, each on a page of its own.
static void read_bundles(Findings *findings, Content section) {
  for (size_t start = 0, end; start < section.size && !failure.code; start = end) {
    end = start + BUNDLE_ALIGNMENT;
    while (end < section.size && !is_bundle(part_of(section, end, SIZE_MAX)))
      end += BUNDLE_ALIGNMENT;
    Content bundle = part_of(section, start, end - start);
    if (is_bundle(bundle)) read_content(findings, without_padding(bundle));
  }
}

static void read_host_elf(Findings *findings, Content file) {
  Texts sections =
      lines_of(run_tool(findings->file, "readelf", "--section-headers", "--wide", file.path));
  bool has_cuda = false;
  for (int n = 0; n < sections.count; n++) {
    const char *line = sections.items[n], *hip = after_any(line, "] .hip_fatbin ");
    has_cuda |= strstr(line, "] .nv_fatbin ") || strstr(line, "] __nv_relfatbin ");
    if (strstr(line, "] __CLANG_OFFLOAD_BUNDLE__hip") || strstr(line, "] .llvm.offloading"))
      note_bitcode(findings);
    if (!hip || !after(hip, "PROGBITS")) continue;
    char *rest;
    strtoull(after(hip, "PROGBITS"), &rest, 16); // its address
    size_t offset = strtoull(rest, &rest, 16);
    read_bundles(findings, part_of(file, offset, strtoull(rest, NULL, 16)));
  }
  if (has_cuda) read_nvidia_container(findings, file.path);
  free_texts(&sections);
}

static void read_elf(Findings *findings, Content file) {
  enum { NEWER_CUBIN_ABI = 0x41 }; // from CUDA 13, which moved the architecture in the flags
  Elf64_Ehdr header = {0};
  memcpy(&header, file.bytes, file.size < sizeof header ? file.size : sizeof header);
  if (header.e_machine == EM_AMDGPU) {
    read_amd_code_objects(findings, &(Texts){(char **)&file.path, 1});
  } else if (header.e_machine == EM_CUDA) {
    char *arch = new_text(
        "sm_%u", header.e_flags >> (header.e_ident[EI_OSABI] == NEWER_CUBIN_ABI ? 8 : 0) & 0xff);
    read_cubin(findings, file.path, arch);
    free(arch);
  } else {
    read_host_elf(findings, file);
  }
}

// Members may share a name, so they are taken by offset. A line is "MODE OWNER SIZE ... OFFSET".
static void read_archive(Findings *findings, Content archive) {
  Texts members = lines_of(run_tool(findings->file, "ar", "tvO", archive.path));
  for (int n = 0; n < members.count && !failure.code; n++) {
    const char *owner = strchr(members.items[n], '/'), *offset = strrchr(members.items[n], ' ');
    const char *size = owner ? strchr(owner, ' ') : NULL;
    if (!size) continue;
    Content member = part_of(archive, strtoull(offset, NULL, 16), strtoull(size, NULL, 10));
    if (starts_with(member, ELFMAG) || is_bundle(member)) read_content(findings, member);
  }
  free_texts(&members);
}

static void read_thin_archive(Findings *findings, Content archive) {
  Texts members = lines_of(run_tool(findings->file, "ar", "t", archive.path));
  for (int n = 0; n < members.count && !failure.code; n++)
    read_path(findings, members.items[n], archive.nesting + 1);
  free_texts(&members);
}

static void read_plain_text(Findings *findings, Content text) {
  if (text.size > (size_t)MOST_TEXT_MEGABYTES << 20) {
    fail(BAD_INPUT, "%s: larger than the limit of %d MB for text", findings->file,
         MOST_TEXT_MEGABYTES);
  } else if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) {
    fail(BAD_INPUT, "%s: this is UTF-16; save it as plain UTF-8 text", findings->file);
  } else if (text.size > 0) {
    FILE *stream = fopen(text.path, "re");
    if (stream) read_resource_text(findings, stream);
    if (!tool_succeeded(stream)) fail(BAD_INPUT, "%s: %s", findings->file, strerror(errno));
  }
}

static void read_content(Findings *findings, Content content) {
  char *copy = content.path || starts_with(content, BUNDLE_MAGIC) ? NULL : saved_copy(content);
  if (copy) content.path = copy;
  if (content.nesting > MOST_NESTING)
    fail(BAD_INPUT, "%s: archives are nested too deeply", findings->file);
  else if (starts_with(content, ELFMAG))
    read_elf(findings, content);
  else if (starts_with(content, BUNDLE_MAGIC))
    read_plain_bundle(findings, content);
  else if (is_bundle(content))
    read_compressed_bundle(findings, content.path);
  else if (starts_with(content, "!<arch>\n"))
    read_archive(findings, content);
  else if (starts_with(content, "!<thin>\n"))
    read_thin_archive(findings, content);
  else if (starts_with(content, "\x50\xed\x55\xba"))
    read_nvidia_container(findings, content.path);
  else if (starts_with(content, "BC\xc0\xde"))
    note_bitcode(findings);
  else
    read_plain_text(findings, content);
  if (copy) unlink(copy);
  free(copy);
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
  if (!tool_succeeded(file) || got != 0) fail(BAD_INPUT, "%s: %s", findings->file, strerror(errno));
  if (!failure.code) read_path(findings, copy, 0);
  free(copy);
}

static void read_path(Findings *findings, const char *path, int nesting) {
  int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  char *absolute = strcmp(path, "-") == 0 ? NULL : realpath(path, NULL);
  if (descriptor < 0 || fstat(descriptor, &status) != 0) {
    fail(BAD_INPUT, "%s: %s", path, strerror(errno));
  } else if (!S_ISREG(status.st_mode) || !absolute) {
    read_stream(findings, descriptor);
  } else if (status.st_size > 0) {
    void *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) {
      fail(MACHINE_FAILED, "%s: %s", path, strerror(errno));
    } else {
      read_content(findings, (Content){bytes, status.st_size, absolute, nesting});
      munmap(bytes, status.st_size);
    }
  }
  if (descriptor >= 0) close(descriptor);
  free(absolute);
}

void read_resource_file(Findings *findings, const char *path) {
  findings->file = path;
  read_path(findings, path, 0);
  drop_draft_folder();
}
