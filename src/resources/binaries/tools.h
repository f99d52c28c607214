// Runs the toolchains' own programs, without a shell, in a folder that is removed afterwards.
#pragma once

#include "base/texts.h"
#include <stdio.h>

// A new path in that folder; to be freed.
char *new_scratch_path(void);

typedef struct {
  const char *subject; // the user's file, for messages
  const char *input;   // the path of standard input, or NULL
} ToolCall;

// `words` ends with NULL. Gives the program's output, to be closed; NULL after a failure.
FILE *run_tool_with(ToolCall call, const char *const *words);
#define run_tool(file, ...)                                                                        \
  run_tool_with((ToolCall){.subject = (file)}, (const char *[]){__VA_ARGS__, NULL})

// The same for a program whose output does not matter, or is a list of lines.
bool close_checked(FILE *output);
Texts lines_of(FILE *output);
