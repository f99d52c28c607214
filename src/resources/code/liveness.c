#include "base/failure.h"
#include "resources/code/routine.h"
#include <stdlib.h>

// Each pass crosses one more jump against its direction, so compiled code needs only a few.
enum { MOST_PASSES = 64, ARGUMENT_REGISTERS = 32 };

static bool spread_needed(const Routine *routine, Registers *needed) {
  bool grew = false;
  for (int n = routine->count - 1; n >= 0; n--) {
    const Instruction *instruction = &routine->items[n];
    Registers later = {0};
    if (instruction->falls_through && n + 1 < routine->count) later = needed[n + 1];
    if (instruction->target != NO_TARGET) add_registers(&later, &needed[instruction->target]);
    for (int w = 0; w < REGISTER_WORDS; w++) later.words[w] &= ~instruction->writes.words[w];
    add_registers(&later, &instruction->reads);
    grew |= add_registers(&needed[n], &later);
  }
  return grew;
}

static bool spread_written(const Routine *routine, Registers *written) {
  bool grew = false;
  for (int n = 0; n < routine->count; n++) {
    const Instruction *instruction = &routine->items[n];
    Registers after = written[n];
    add_registers(&after, &instruction->writes);
    if (instruction->falls_through && n + 1 < routine->count)
      grew |= add_registers(&written[n + 1], &after);
    if (instruction->target != NO_TARGET)
      grew |= add_registers(&written[instruction->target], &after);
  }
  return grew;
}

void count_live_registers(Routine *routine) {
  Registers *needed = allocate(routine->count, sizeof *needed);
  Registers *written = allocate(routine->count + 1, sizeof *written);
  for (int r = 0; r < ARGUMENT_REGISTERS; r++) add_register(&written[0], r);
  for (int pass = 0; pass < MOST_PASSES && spread_needed(routine, needed);) pass++;
  for (int pass = 0; pass < MOST_PASSES && spread_written(routine, written);) pass++;
  for (int n = 0; n < routine->count; n++)
    for (int w = 0; w < REGISTER_WORDS; w++)
      routine->items[n].live_registers +=
          __builtin_popcountll(needed[n].words[w] & written[n].words[w]);
  free(written);
  free(needed);
}
