// Reads the figures, and if they are wanted the instructions, of compiled GPU code.
#pragma once

#include "resources/findings.h"

void read_amd_code_objects(Findings *findings, const Texts *paths);

// A fat binary, or a host file with one in it.
void read_nvidia_container(Findings *findings, const char *path);

void read_cubin(Findings *findings, const char *path, const char *arch);
