// AMDGPU machine code as text. Each function takes one line.
#pragma once

#include "resources/code/listing.h"

// Of the compiler's assembly.
void read_assembly_line(Listing *listing, const char *arch, const char *line);

// Of llvm-objdump --disassemble. `functions` has a member for each symbol that starts a routine.
void read_disassembly_line(Listing *listing, const char *arch, const json_t *functions,
                           const char *line);
