// What the readers find out about kernels. docs/spills.md says what each figure is.
#pragma once

#include "base/texts.h"
#include <jansson.h>

enum { UNKNOWN = -1, ARCH_SIZE = 48 };

typedef enum {
  REGISTERS,
  AGPRS,
  SGPRS,
  SPILLS,
  SGPR_SPILLS,
  AGPR_SPILLS,
  SCRATCH_BYTES,
  SHARED_BYTES,
  REPORTED_FIGURES,
  BLOCK_THREADS = REPORTED_FIGURES,
  WAVE_THREADS,
  FIGURE_COUNT
} Figure;

extern const char *const figure_fields[REPORTED_FIGURES];

// One kernel, or one device function, on one architecture.
typedef struct {
  char *symbol;
  const char *file;     // or NULL
  char arch[ARCH_SIZE]; // or ""
  bool is_nvidia, is_function;
  bool is_tangled; // its lines cannot be told from another kernel's
  int figures[FIGURE_COUNT];
  double stated_occupancy; // or NaN
  json_t *stored;          // its row, if it came from a report
} Usage;

typedef struct {
  Usage **items;
  int count;
} Usages;

typedef struct {
  const char *pattern; // of the kernels that are wanted, or NULL for all
  const char *file;    // being read
  Usages usages;
  json_t *sites, *pressure; // NULL unless they are wanted
  Texts notes;
  int doubts; // kernels and lines that could not be attributed
} Findings;

// Takes over the symbol. Every figure starts as UNKNOWN.
Usage *new_usage(Findings *findings, char *symbol, const char *arch, bool is_nvidia);

// Adds a note, once, about the file being read.
void note_file(Findings *findings, const char *note);

// A kernel whose figures are its own, or a device function that spills.
bool is_listed(const Usage *usage);

void free_findings(Findings *findings);
