// What a cubin's .nv.info sections say of its kernels and functions.
#pragma once

#include "resources/binaries/elf_files.h"

typedef struct {
  uint32_t *items;
  int count;
} Addresses;

// Each figure may be UNKNOWN.
typedef struct {
  int registers, frame_bytes, stack_bytes; // the stack includes the frames of what it calls
  int register_limit, block_threads, shared_bytes, local_bytes;
  bool has_unbounded_stack, calls_out; // to code that is not in its section
  Addresses spills;                    // in its section, as ptxas marked them
} FunctionInfo;

// One for each of the file's symbols. To be freed by free_cubin_info().
FunctionInfo *read_cubin_info(const ElfFile *file);
void free_cubin_info(const ElfFile *file, FunctionInfo *info);

static inline bool is_cuda_kernel(const Symbol *symbol) {
  enum { ENTRY = 0x10 };
  return symbol->entry.st_other & ENTRY;
}

// Gives its section of code, or NULL if the symbol is no function or is defined elsewhere.
const Section *code_section_of(const ElfFile *file, const Symbol *symbol);
