#include "resources/binaries/elf_files.h"
#include "base/failure.h"
#include <stdlib.h>

Elf *open_image(Content content) {
  elf_version(EV_CURRENT);
  return elf_memory((char *)content.bytes, content.size);
}

static bool take_in(ElfFile *file, Content whole, size_t offset, size_t size) {
  if (offset > whole.size || size > whole.size - offset) return false;
  if (offset + size > file->size) file->size = offset + size;
  return true;
}

bool open_elf_file(ElfFile *file, Content content) {
  *file = (ElfFile){.elf = open_image(content)};
  const GElf_Ehdr *header = &file->header;
  size_t count, names;
  if (!gelf_getehdr(file->elf, &file->header) || elf_getshdrnum(file->elf, &count) != 0 ||
      elf_getshdrstrndx(file->elf, &names) != 0 || (header->e_shoff && !count) ||
      !take_in(file, content, header->e_shoff, count * header->e_shentsize) ||
      !take_in(file, content, header->e_phoff, (size_t)header->e_phnum * header->e_phentsize))
    return false;
  for (size_t n = 0; n < count; n++) {
    Section section = {.content = part_of(content, 0, 0)};
    GElf_Shdr *entry = &section.header;
    if (!gelf_getshdr(elf_getscn(file->elf, n), entry)) return false;
    section.name = elf_strptr(file->elf, names, entry->sh_name);
    if (!section.name) return false;
    // NVIDIA has types of its own for sections that take no room in the file.
    bool must_fit = n > 0 && entry->sh_type != SHT_NOBITS && entry->sh_type < SHT_LOPROC;
    if (n > 0 && entry->sh_type != SHT_NOBITS &&
        take_in(file, content, entry->sh_offset, entry->sh_size))
      section.content = part_of(content, entry->sh_offset, entry->sh_size);
    else if (must_fit)
      return false;
    APPEND(&file->sections) = section;
  }
  return true;
}

static int section_of_type(const ElfFile *file, unsigned type) {
  for (int n = 0; n < file->sections.count; n++)
    if (file->sections.items[n].header.sh_type == type) return n;
  return 0;
}

void read_symbols(ElfFile *file) {
  int table = section_of_type(file, SHT_SYMTAB);
  file->is_stripped = !table;
  if (!table) table = section_of_type(file, SHT_DYNSYM);
  if (!table) return;
  Elf_Data *data = elf_getdata(elf_getscn(file->elf, table), NULL);
  GElf_Sym entry;
  while (gelf_getsym(data, file->symbols.count, &entry)) {
    const char *name =
        elf_strptr(file->elf, file->sections.items[table].header.sh_link, entry.st_name);
    APPEND(&file->symbols) = (Symbol){name ? name : "", entry};
  }
}

void close_elf_file(ElfFile *file) {
  free(file->sections.items);
  free(file->symbols.items);
  elf_end(file->elf);
}

Content section_named(const ElfFile *file, const char *name) {
  for (int n = 0; n < file->sections.count; n++)
    if (strcmp(file->sections.items[n].name, name) == 0) return file->sections.items[n].content;
  return (Content){.bytes = ""};
}

int machine_of(Content content) {
  Elf64_Ehdr header;
  bool is_elf = starts_with(content, ELFMAG) && COPY_HEADER(header, content) &&
                header.e_ident[EI_CLASS] == ELFCLASS64;
  return is_elf ? header.e_machine : EM_NONE;
}
