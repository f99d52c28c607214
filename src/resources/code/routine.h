// A kernel's or function's machine code, reduced to what the analysis needs.
#pragma once

#include <jansson.h>
#include <stdint.h>

enum { FIRST_AGPR = 256, REGISTER_WORDS = 8, NO_TARGET = -1 };

// VGPRs, then AGPRs.
typedef struct {
  uint64_t words[REGISTER_WORDS];
} Registers;

typedef enum {
  NO_SPILL,
  ARRAY_ACCESS, // to scratch, but no spill
  FIXED_ACCESS, // to a fixed place in scratch, which may be a spill's or an array's
  SCRATCH_SPILL,
  SHARED_SPILL,
  AGPR_SPILL,
  SGPR_SPILL
} SpillKind;

typedef struct {
  uint64_t address;
  json_t *frames; // borrowed: [file, line] from the innermost inlined call outwards, or NULL
  int target;     // the index that it may jump to
  bool falls_through;
  SpillKind spill;
  bool is_store;
  bool reads_counter; // the program counter, as a far jump does first
  int spill_register; // the AGPR, or the VGPR whose lane holds an SGPR
  Registers reads, writes;
  int loop_depth, live_registers;
} Instruction;

typedef struct {
  Instruction *items;
  int count;
} Routine;

static inline void add_register(Registers *set, int number) {
  set->words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline bool has_register(const Registers *set, int number) {
  return set->words[number / 64] >> number % 64 & 1;
}

static inline int count_registers(const Registers *set) {
  int count = 0;
  for (int w = 0; w < REGISTER_WORDS; w++) count += __builtin_popcountll(set->words[w]);
  return count;
}

static inline bool add_registers(Registers *set, const Registers *more) {
  uint64_t added = 0;
  for (int w = 0; w < REGISTER_WORDS; w++) {
    added |= more->words[w] & ~set->words[w];
    set->words[w] |= more->words[w];
  }
  return added != 0;
}

void find_loop_depths(Routine *routine);

// A register is live before an instruction if it may have been written, and may be read again.
void count_live_registers(Routine *routine);
