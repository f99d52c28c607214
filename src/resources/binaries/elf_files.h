// What the readers need of an ELF file, through libelf.
#pragma once

#include "resources/binaries/content.h"
#include <gelf.h>

typedef struct {
  const char *name;
  GElf_Shdr header;
  Content content;
} Section;

typedef struct {
  const char *name;
  GElf_Sym entry;
} Symbol;

// Sections and symbols stand at their own indices.
typedef struct {
  Elf *elf;
  GElf_Ehdr header;
  struct {
    Section *items;
    int count;
  } sections;
  struct {
    Symbol *items;
    int count;
  } symbols;
  bool is_stripped; // it has only the symbols that the loader needs
  size_t size;      // to the end of its last part
} ElfFile;

// NULL if libelf cannot take it. An archive is opened so too.
Elf *open_image(Content content);

// False if it is cut or damaged. It must be closed either way. The content may go on past its end.
bool open_elf_file(ElfFile *file, Content content);
void read_symbols(ElfFile *file);
void close_elf_file(ElfFile *file);

// Empty if there is none.
Content section_named(const ElfFile *file, const char *name);

// EM_NONE unless it starts as a 64-bit ELF file does.
int machine_of(Content content);
