// Files that are read whole, and written whole or not at all.
#pragma once

#include "base/paths.h"
#include <stdio.h>

// The text of a file of at most `megabytes`, to be freed; NULL after a failure.
char *read_text(const char *path, int megabytes);

typedef struct {
  FILE *stream;
  Path path;
  const char *temporary; // the file being written, or NULL for a stream
} Output;

// Makes a failed write an error and not a signal, and keeps files off the standard descriptors.
void protect_outputs(void);

// The path "-" is standard output.
bool output_open(Output *output, const char *path);
bool output_commit(Output *output);
void output_discard(Output *output);

// Finds out now whether output_open() would work later.
bool output_possible(const char *path);
