// Files that are read whole, and written whole or not at all.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

// The text of a file of at most `megabytes`, to be freed; NULL after a failure.
char *read_text(const char *path, int megabytes);

typedef struct {
  FILE *stream;
  char path[PATH_MAX];
  char *draft; // the file being written, or NULL for standard output, a pipe or a device
} Output;

// The path "-" is standard output.
bool output_open(Output *output, const char *path);
bool output_commit(Output *output);
void output_discard(Output *output);

// Finds out now whether output_open() would work later.
bool output_possible(const char *path);
bool same_file(const char *a, const char *b);
