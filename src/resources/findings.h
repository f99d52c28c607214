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
  BLOCK_THREADS = REPORTED_FIGURES, // the most that a block may have
  CODE_BYTES,
  DYNAMIC_STACK, // 1 if the stack has no bound
  MAKES_CALLS,
  WAVE_THREADS,
  WGP_MODE,       // on RDNA, 0 if a block keeps to one compute unit of the two
  REGISTER_LIMIT, // that ptxas was given
  FIGURE_COUNT
} Figure;

extern const char *const figure_fields[REPORTED_FIGURES];

// One kernel, or one device function, on one architecture.
typedef struct {
  int number; // its place among the findings' usages
  char *symbol;
  char *caller;         // of a function that was compiled into one kernel, or NULL
  const char *file;     // or NULL
  char arch[ARCH_SIZE]; // or ""
  bool is_nvidia, is_function;
  bool is_tangled;     // its lines cannot be told from another kernel's
  bool is_handwritten; // no compiler chose its registers, so it has no spills
  bool may_spill;      // a function whose stores to scratch may be an array's
  int figures[FIGURE_COUNT];
  double stated_occupancy; // or NaN
  json_t *stored;          // its row, if it came from a report
} Usage;

typedef struct {
  Usage **items;
  int count;
} Usages;

typedef struct {
  const char *pattern, *arch; // of the kernels that are wanted, or NULL for all
  const char *outputs[2];     // paths that will be written, and so must not be read; or NULL
  const char *file, *member;  // being read; the member of an archive, or NULL
  Usages usages;
  json_t *sites, *arrays, *pressure, *lines; // each NULL unless it is wanted
  json_t *sources;                           // the lines of each source file that was read
  Texts notes;
  Texts doubts; // the notes about GPU code that was not read
} Findings;

// Takes over the symbol. Every figure starts as UNKNOWN.
Usage *new_usage(Findings *findings, char *symbol, const char *arch, bool is_nvidia);

// Adds a note, once, about the file being read.
void note_file(Findings *findings, const char *note);

// The same for code that could not be read, which fails every gate. Say what to give instead.
void doubt_file(Findings *findings, const char *format, ...) __attribute__((format(printf, 2, 3)));
void keep_doubt(Findings *findings, const char *doubt); // one that names its file already

// Fails if the file is also an output.
bool may_read(const Findings *findings, const char *path);

static inline bool wants_places(const Findings *findings) {
  return findings->sites || findings->lines;
}

// Code that names no architecture may be of any.
bool wants_arch(const Findings *findings, const char *arch);
bool wants_kernel(const Findings *findings, const char *symbol, const char *arch);

// A kernel whose figures are its own, or a device function that spills or has a stack of its own.
bool is_listed(const Usage *usage);

void free_findings(Findings *findings);
