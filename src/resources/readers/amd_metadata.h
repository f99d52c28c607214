// The figures in AMDGPU assembly, and in the notes of a code object as llvm-readelf prints them.
#pragma once

#include "resources/findings.h"

typedef struct {
  Findings *findings;
  json_t *by_symbol; // the usages of the current architecture
  Usage *commented;  // whose comments are being read, or NULL
  char arch[ARCH_SIZE];
  int entry_indent; // 0 before a list's first entry; UNKNOWN outside the list of kernels
  char *entry_symbol;
  int entry[FIGURE_COUNT];
  bool is_version_2;
} AmdMetadata;

AmdMetadata start_amd_metadata(Findings *findings);
void read_amd_metadata(AmdMetadata *reader, const char *line);
void finish_amd_metadata(AmdMetadata *reader);
