// Kernels' names, as people read and choose them.
#pragma once

// Each is to be freed.
char *readable_name(const char *symbol);
char *name_within(const char *name, int columns);

// Whether a readable name is that of a function as source code names it: without its namespace and
// parameters, and perhaps with other spaces.
bool names_function(const char *readable, const char *function);

// Whether the pattern is part of the symbol or of its readable name, or matches either as a regular
// expression or a shell's pattern. NULL matches all.
bool name_matches(const char *pattern, const char *symbol);
