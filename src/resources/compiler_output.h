// Reads kernels' registers and spills from clang's resource remarks, AMDGPU assembly or notes, and
// ptxas -v. docs/porting-study.md describes the fields.
#pragma once

#include <jansson.h>

// Appends an object for each kernel and architecture found. What the text does not say is null.
void parse_compiler_output(const char *text, json_t *rows);
