// Finds the GPU code or the text in a file of any kind.
#pragma once

#include "resources/findings.h"

#define NO_KERNEL_FOUND                                                                            \
  "no kernel found. Give a binary with GPU code, AMDGPU assembly, a report, or what clang "        \
  "-Rpass-analysis=kernel-resource-usage or nvcc -Xptxas -v prints"

// The path "-" is standard input.
void read_resource_file(Findings *findings, const char *path);
