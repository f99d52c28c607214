// Finds the GPU code or the text in a file of any kind.
#pragma once

#include "resources/findings.h"

// The path "-" is standard input.
void read_resource_file(Findings *findings, const char *path);
