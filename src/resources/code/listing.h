// Gathers a listing's routines one by one, and turns them into spill sites and peaks of pressure.
#pragma once

#include "resources/code/routine.h"
#include "resources/findings.h"

// An instruction that is to be reported.
typedef struct {
  int routine;
  uint64_t address;
  json_t *frames;
  SpillKind spill;
  bool is_store;
  bool is_peak; // of pressure; the instruction may have another mark too
  int loop_depth, live_registers;
} Mark;

typedef struct {
  char *symbol;
  char arch[ARCH_SIZE];
  int vgprs, agprs, agpr_stores;
  int spilled_words, fixed_words; // stored to scratch: as spills, and to other fixed places
  bool calls, indexes_scratch;
  bool points_to_scratch; // it has made a generic pointer to it, which flat instructions use
  bool marks_spills;      // the listing has the compiler's comments
} Summary;

typedef struct {
  Findings *findings;
  struct {
    Summary *items;
    int count;
  } summaries;
  struct {
    Mark *items;
    int count;
  } marks;
  json_t *all_frames; // owns those that instructions and marks borrow

  // The routine being read.
  bool is_open;
  Routine routine;
  json_t *labels, *jumps; // label to index, and pairs of index and label
  json_t *frames;
  Registers matrix_registers;
} Listing;

Listing start_listing(Findings *findings);

// Takes over the symbol.
void open_routine(Listing *listing, char *symbol, const char *arch);
Instruction *add_instruction(Listing *listing, uint64_t address);
void add_label(Listing *listing, const char *label); // of the next instruction
void add_jump(Listing *listing, const char *label);  // from the last one

static inline Summary *open_summary(Listing *listing) {
  return &listing->summaries.items[listing->summaries.count - 1];
}

// Starts the frames of the instructions that follow, and adds one from a text "FILE:LINE[:COLUMN]".
json_t *start_frames(Listing *listing);
void add_frame(json_t *frames, const char *location, size_t length);

// `count_live` is false where the instructions already have their counts.
void close_routine(Listing *listing, bool count_live);

// Adds to the usages from `first_usage` on, and to the places that are wanted. Frees the listing.
void finish_listing(Listing *listing, int first_usage);
