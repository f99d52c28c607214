// The readers of compiled GPU code, and of the containers that compilers put it in.
#pragma once

#include "resources/binaries/content.h"

#define BITCODE_MAGIC "BC\xc0\xde"
#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_BUNDLE_MAGIC "CCOB"
#define FATBIN_MAGIC "\x50\xed\x55\xba"

// A program, library or object for a CPU, with GPU code anywhere in it.
void read_host_elf(Findings *findings, Content file);

void read_amd_code_objects(Findings *findings, const Texts *paths);

// One of clang's bundles of code objects, which other bytes may follow. Gives its size.
size_t read_bundle(Findings *findings, Content bundle);
bool is_bundle(Content content);

void read_cubin(Findings *findings, Content cubin);

// The size of the fat binary that the content starts with; 0 if there is no whole one.
size_t fatbin_size(Content content);

void read_fatbin(Findings *findings, Content fatbin); // a whole one

// Any number, as the linker joins them.
void read_fatbins(Findings *findings, Content rest);
