// NVIDIA's fat binaries: a list of cubins and of PTX, which may each be compressed.
#include "base/failure.h"
#include "resources/binaries/device_code.h"
#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>

typedef struct {
  uint32_t magic;
  uint16_t version, header_size;
  uint64_t size;
} FatbinHeader;

typedef struct {
  uint16_t kind, version;
  uint32_t header_size;
  uint64_t size;
  uint32_t compressed_size, options, code_version, sm, name_offset, name_size;
  uint64_t flags, reserved, plain_size;
} EntryHeader;

enum { PTX_ENTRY = 1, CUBIN_ENTRY = 2, LTO_ENTRY = 8 };

enum { IN_LZ4 = 0x2000, IN_ZSTD = 0x8000 };

static bool take_entry(Content *rest, EntryHeader *entry, Content *code) {
  if (!COPY_HEADER(*entry, *rest) || entry->header_size < sizeof *entry ||
      entry->header_size > rest->size || entry->size > rest->size - entry->header_size)
    return false;
  *code = part_of(*rest, entry->header_size, entry->size);
  *rest = rest_of(*rest, entry->header_size + entry->size);
  return true;
}

size_t fatbin_size(Content content) {
  FatbinHeader header;
  EntryHeader entry;
  if (!starts_with(content, FATBIN_MAGIC) || !COPY_HEADER(header, content) ||
      header.header_size != sizeof header || header.size > content.size - sizeof header)
    return 0;
  for (Content rest = part_of(content, sizeof header, header.size), code; rest.size > 0;)
    if (!take_entry(&rest, &entry, &code)) return 0;
  return sizeof header + header.size;
}

// cuobjdump could extract it, but on a large library writing the files takes longer than all else.
static void read_compressed_cubin(Findings *findings, const EntryHeader *entry, Content code) {
  Content packed = part_of(code, 0, entry->compressed_size);
  size_t size = entry->plain_size;
  bool is_sane = size > 0 && size <= LZ4_MAX_INPUT_SIZE && packed.size <= LZ4_MAX_INPUT_SIZE;
  char *plain = is_sane ? reallocate(NULL, size) : NULL;
  if (is_sane &&
      size == (entry->flags & IN_ZSTD
                   ? ZSTD_decompress(plain, size, packed.bytes, packed.size)
                   : (size_t)LZ4_decompress_safe(packed.bytes, plain, (int)packed.size, (int)size)))
    read_cubin(findings, (Content){.bytes = plain, .size = size});
  else
    doubt_damage(findings, "a compressed cubin");
  free(plain);
}

// PTX beside a cubin of its own generation, or of a later one, is the same code once more.
void read_fatbin(Findings *findings, Content fatbin) {
  unsigned newest[LTO_ENTRY + 1] = {0};
  EntryHeader entry;
  Content code;
  for (Content rest = rest_of(fatbin, sizeof(FatbinHeader));
       !failure.code && take_entry(&rest, &entry, &code);) {
    if (entry.kind < COUNT_OF(newest) && entry.sm > newest[entry.kind])
      newest[entry.kind] = entry.sm;
    if (entry.kind == CUBIN_ENTRY && entry.flags & (IN_LZ4 | IN_ZSTD))
      read_compressed_cubin(findings, &entry, code);
    else if (entry.kind == CUBIN_ENTRY)
      read_cubin(findings, code);
  }
  int kind = newest[LTO_ENTRY] > newest[PTX_ENTRY] ? LTO_ENTRY : PTX_ENTRY;
  if (newest[kind] > newest[CUBIN_ENTRY]) {
    char *arch = new_text("sm_%u", newest[kind]);
    doubt_portable_code(findings, kind == PTX_ENTRY ? "PTX" : "LTO IR", arch);
    free(arch);
  }
}

void read_fatbins(Findings *findings, Content rest) {
  rest = without_padding(rest);
  for (size_t size; (size = fatbin_size(rest)); rest = without_padding(rest_of(rest, size)))
    read_fatbin(findings, part_of(rest, 0, size));
  if (rest.size > 0) doubt_damage(findings, "a fat binary in it");
}
