// GPU code in a file for the host. HIP and CUDA have sections for it; OpenMP, Cray's compilers and
// programs that load modules themselves leave it among other data.
#include "base/failure.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/elf_files.h"
#include "resources/scan.h"
#include <unistd.h>

// The linker joins the bundles of all objects.
static void read_bundle_section(Findings *findings, Content rest) {
  for (rest = without_padding(rest); is_bundle(rest) && !failure.code;)
    rest = without_padding(rest_of(rest, read_bundle(findings, rest)));
  if (rest.size > 0) doubt_damage(findings, "a bundle of GPU code in it");
}

// Each of these reads what the data starts with, if that is GPU code, and gives its size or else 0.
static size_t try_code_object(Findings *findings, Content data) {
  int machine = machine_of(data);
  if (machine != EM_AMDGPU && machine != EM_CUDA) return 0;
  ElfFile file;
  bool is_whole = open_elf_file(&file, data);
  size_t size = is_whole ? file.size : 0;
  close_elf_file(&file);
  if (!is_whole) {
    doubt_damage(findings, "a GPU's code object in it");
  } else if (machine == EM_CUDA) {
    read_cubin(findings, part_of(data, 0, size));
  } else {
    char *copy = saved_copy(part_of(data, 0, size));
    read_amd_code_objects(findings, &(Texts){&copy, 1});
    unlink(copy);
    free(copy);
  }
  return size;
}

static size_t try_fatbin(Findings *findings, Content data) {
  size_t size = fatbin_size(data);
  if (size) read_fatbin(findings, part_of(data, 0, size));
  return size;
}

// The magic may be a mere string, of a program that reads bundles.
static size_t try_bundle(Findings *findings, Content data) {
  enum { FIRST_NAME = 56 };
  bool is_real = is_bundle(data) && (!starts_with(data, BUNDLE_MAGIC) ||
                                     starts_with(rest_of(data, FIRST_NAME), "host-") ||
                                     starts_with(rest_of(data, FIRST_NAME), "hip"));
  return is_real ? read_bundle(findings, data) : 0;
}

// Gives whether there was any.
static bool search_data(Findings *findings, Content data) {
  struct {
    const char *magic;
    size_t (*try)(Findings *findings, Content data);
    Content next;
  } kinds[] = {{ELFMAG, try_code_object, data},
               {FATBIN_MAGIC, try_fatbin, data},
               {BUNDLE_MAGIC, try_bundle, data},
               {COMPRESSED_BUNDLE_MAGIC, try_bundle, data}};
  for (int n = 0; n < COUNT_OF(kinds); n++) kinds[n].next = find_magic(data, kinds[n].magic);
  bool has_code = false;
  while (!failure.code) {
    int first = 0;
    for (int n = 1; n < COUNT_OF(kinds); n++)
      if (kinds[n].next.size > kinds[first].next.size) first = n;
    if (kinds[first].next.size == 0) break;
    size_t size = kinds[first].try(findings, kinds[first].next);
    has_code |= size > 0;
    data = rest_of(kinds[first].next, size ? size : 1);
    for (int n = 0; n < COUNT_OF(kinds); n++)
      if (kinds[n].next.size > data.size) kinds[n].next = find_magic(data, kinds[n].magic);
  }
  return has_code;
}

// LLVM's offload binaries each hold one image, which is bitcode until the link.
static void read_offload_section(Findings *findings, Content rest) {
  struct {
    uint32_t magic, version;
    uint64_t size;
  } header;
  for (rest = without_padding(rest); rest.size > 0 && !failure.code;) {
    if (!starts_with(rest, "\x10\xff\x10\xad") || !COPY_HEADER(header, rest) ||
        header.size < sizeof header || header.size > rest.size) {
      if (!search_data(findings, rest)) doubt_damage(findings, "its offload code");
      return;
    }
    if (!search_data(findings, part_of(rest, 0, header.size))) doubt_bitcode(findings);
    rest = without_padding(rest_of(rest, header.size));
  }
}

static bool is_plain_data(const GElf_Shdr *header) {
  return header->sh_type == SHT_PROGBITS && header->sh_flags & SHF_ALLOC &&
         !(header->sh_flags & SHF_EXECINSTR);
}

// With -flto and no machine code beside it, GPU code is out of sight in the compiler's own form.
static bool is_slim_lto(ElfFile *file) {
  if (file->header.e_type != ET_REL) return false;
  read_symbols(file);
  for (int n = 0; n < file->symbols.count; n++)
    if (strcmp(file->symbols.items[n].name, "__gnu_lto_slim") == 0) return true;
  return false;
}

static bool is_uncompiled(const Section *section) {
  return after(section->name, ".gnu.offload_lto_") ||
         (after(section->name, BUNDLE_MAGIC) && !after(section->name, BUNDLE_MAGIC "host"));
}

static void read_sections(Findings *findings, const ElfFile *file, Content whole) {
  // Once linked, a program runs the code in .nv_fatbin, and the relocatable code is a leftover.
  bool is_linked = section_named(file, ".nv_fatbin").size > 0;
  for (int n = 0; n < file->sections.count && !failure.code; n++) {
    const Section *section = &file->sections.items[n];
    bool is_relocatable = strcmp(section->name, "__nv_relfatbin") == 0;
    if (is_relocatable && is_linked) continue;
    if (is_relocatable || strcmp(section->name, ".nv_fatbin") == 0)
      read_fatbins(findings, section->content);
    else if (strcmp(section->name, ".hip_fatbin") == 0)
      read_bundle_section(findings, section->content);
    else if (strcmp(section->name, ".llvm.offloading") == 0)
      read_offload_section(findings, section->content);
    else if (is_uncompiled(section))
      doubt_bitcode(findings);
    else if (is_plain_data(&section->header))
      search_data(findings, section->content);
  }
  if (file->sections.count == 0) search_data(findings, whole);
}

void read_host_elf(Findings *findings, Content content) {
  ElfFile file;
  if (!open_elf_file(&file, content))
    doubt_damage(findings, "it");
  else if (is_slim_lto(&file))
    doubt_bitcode(findings);
  else
    read_sections(findings, &file, content);
  close_elf_file(&file);
}
