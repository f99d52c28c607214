// What nvdisasm prints of a cubin.
#pragma once

#include "resources/code/listing.h"
#include <stdio.h>

typedef struct {
  const char *arch;
  FILE *with_lines, *with_live_registers; // it gives only one of the two at a time
  const json_t *spills;                   // NULL if the cubin does not tell them from arrays
} NvidiaCode;

// Adds an instruction to such a set of spills.
void mark_nvidia_spill(json_t *spills, const char *section, uint64_t address);

void read_nvidia_listing(Listing *listing, NvidiaCode code);
