// What ptxas -v, nvlink -v and cuobjdump -res-usage print.
#pragma once

#include "resources/findings.h"

typedef struct {
  Findings *findings;
  json_t *by_symbol; // by symbol alone, and by symbol and architecture
  Texts unbounded;   // the kernels whose stacks a warning was about
  int first_usage;

  // No line of figures names its kernel, so each belongs to the one that awaits such a line.
  Usage *entry, *framed, *linked, *dumped;
  int open_entries, open_frames, open_links;
  char dumped_arch[ARCH_SIZE];
} NvidiaLog;

NvidiaLog start_nvidia_log(Findings *findings);
void read_nvidia_log(NvidiaLog *log, const char *line);
void finish_nvidia_log(NvidiaLog *log);
