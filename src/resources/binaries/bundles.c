// Clang's offload bundles: a table of targets, and the code of each.
#include "base/failure.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/elf_files.h"
#include "resources/binaries/tools.h"
#include "resources/scan.h"
#include <unistd.h>

enum { MOST_TARGETS = 1024 };

// From version 2 on, the size follows the method: as four bytes at first, and then as eight.
typedef struct {
  char magic[4];
  uint16_t version, method;
  uint64_t size;
} CompressedHeader;

bool is_bundle(Content content) {
  enum { NEWEST_VERSION = 8, MOST_METHODS = 4 }; // with room for those to come
  CompressedHeader header;
  uint64_t count;
  if (starts_with(content, BUNDLE_MAGIC))
    return COPY_HEADER(count, rest_of(content, strlen(BUNDLE_MAGIC))) && count <= MOST_TARGETS;
  return starts_with(content, COMPRESSED_BUNDLE_MAGIC) && COPY_HEADER(header, content) &&
         header.version >= 1 && header.version <= NEWEST_VERSION && header.method < MOST_METHODS;
}

// A target is KIND-TRIPLE-ARCH. Adds a file with its code to `codes`, if that is AMD's.
static void sort_code(Findings *findings, const char *target, Content code, Texts *codes) {
  const char *arch = strstr(target, "gfx");
  if (after(target, "host-") || (arch && !wants_arch(findings, arch))) return;
  if (machine_of(code) == EM_AMDGPU)
    append_text(codes, saved_copy(code));
  else if (machine_of(code) == EM_CUDA)
    read_cubin(findings, code);
  else if (strstr(target, "spirv"))
    doubt_portable_code(findings, "SPIR-V", "amdgcnspirv");
  else if (starts_with(code, BITCODE_MAGIC))
    doubt_bitcode(findings);
  else
    doubt_file(findings, "its code for %.80s is not machine code; give an object file", target);
}

static void read_codes(Findings *findings, Texts *codes) {
  if (!failure.code) read_amd_code_objects(findings, codes);
  for (int n = 0; n < codes->count; n++) unlink(codes->items[n]);
  free_texts(codes);
}

// A newer clang-offload-bundler refuses the names in older bundles, so this reads their table.
static size_t read_plain_bundle(Findings *findings, Content bundle) {
  struct {
    uint64_t offset, size, name_length;
  } entry;
  uint64_t count = 0;
  Content rest = rest_of(bundle, strlen(BUNDLE_MAGIC));
  COPY_HEADER(count, rest);
  rest = rest_of(rest, sizeof count);
  Texts codes = {0};
  size_t size = strlen(BUNDLE_MAGIC);
  for (; count > 0 && COPY_HEADER(entry, rest); count--) {
    Content name = part_of(rest, sizeof entry, entry.name_length);
    Content code = part_of(bundle, entry.offset, entry.size);
    if (code.size < entry.size || name.size < entry.name_length) break;
    char *target = new_text("%.*s", (int)name.size, name.bytes);
    sort_code(findings, target, code, &codes);
    free(target);
    if (code.size && entry.offset + code.size > size) size = entry.offset + code.size;
    rest = rest_of(rest, sizeof entry + name.size);
  }
  if (count > 0) doubt_damage(findings, "a bundle of GPU code in it");
  read_codes(findings, &codes);
  return size;
}

static void unbundle(Findings *findings, const char *path) {
  Texts targets = lines_of(
      run_tool(findings->file, "clang-offload-bundler", "-type=o", "-list", "-input", path));
  Texts words = {0}, outputs = {0}, codes = {0};
  const char *options[] = {"clang-offload-bundler", "-type=o", "-unbundle", "-input", path};
  for (int n = 0; n < COUNT_OF(options); n++) add_text(&words, "%s", options[n]);
  for (int n = 0; n < targets.count; n++) {
    append_text(&outputs, new_scratch_path());
    add_text(&words, "-targets=%s", targets.items[n]);
    add_text(&words, "-output=%s", outputs.items[n]);
  }
  append_text(&words, NULL);
  if (targets.count == 0) doubt_damage(findings, "a bundle of GPU code in it");
  if (targets.count > 0)
    close_checked(
        run_tool_with((ToolCall){.subject = findings->file}, (const char *const *)words.items));
  for (int n = 0; n < targets.count && !failure.code; n++) {
    Content code = map_file(outputs.items[n]);
    sort_code(findings, targets.items[n], code, &codes);
    unmap_file(code);
    unlink(outputs.items[n]);
  }
  read_codes(findings, &codes);
  free_texts(&targets);
  free_texts(&words);
  free_texts(&outputs);
}

// The bundler would take what follows a bundle for more to decompress. Version 1 states no size,
// but the linker starts each bundle on a page.
static size_t compressed_size(Content bundle) {
  enum { PAGE = 4096 };
  CompressedHeader header = {0};
  COPY_HEADER(header, bundle);
  if (header.version >= 2) return header.version == 2 ? header.size & UINT32_MAX : header.size;
  size_t end = PAGE;
  while (end < bundle.size && !is_bundle(rest_of(bundle, end))) end += PAGE;
  return part_of(bundle, 0, end).size;
}

size_t read_bundle(Findings *findings, Content bundle) {
  if (starts_with(bundle, BUNDLE_MAGIC)) return read_plain_bundle(findings, bundle);
  size_t size = compressed_size(bundle);
  if (size < sizeof(CompressedHeader) || size > bundle.size) {
    doubt_damage(findings, "a bundle of GPU code in it");
    return bundle.size;
  }
  char *copy = saved_copy(part_of(bundle, 0, size));
  unbundle(findings, copy);
  unlink(copy);
  free(copy);
  return size;
}
