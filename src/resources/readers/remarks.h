// What clang -Rpass-analysis=kernel-resource-usage prints.
#pragma once

#include "resources/findings.h"

typedef struct {
  Findings *findings;
  json_t *at_location; // the usage last named at each place in the source
  json_t *unfinished;  // how many usages at each place still await their last line
  Usages named;
  Usage *latest;
  char arch[ARCH_SIZE];
  char *compiled_file; // whose device code the commands of -v are compiling
  bool commands_interleave;
  int first_usage, torn_lines;
} Remarks;

Remarks start_remarks(Findings *findings);
void read_remark(Remarks *remarks, const char *line);
void finish_remarks(Remarks *remarks);
