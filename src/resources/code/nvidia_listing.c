#include "resources/code/nvidia_listing.h"
#include "base/portable.h"
#include "resources/scan.h"

// The text after an instruction's /*ADDRESS*/, or NULL for another line.
static const char *instruction_in(const char *line, uint64_t *address) {
  const char *digits = after(skip_blanks(line), "/*");
  char *end;
  if (!digits || !isxdigit((unsigned char)*digits)) return NULL;
  *address = strtoull(digits, &end, 16);
  return after(end, "*/");
}

typedef struct {
  FILE *text;
  char *line;
  size_t room;
  uint64_t address; // of the next instruction
  int count;        // UNKNOWN at the end
} LiveCounts;

static void advance(LiveCounts *live) {
  live->count = UNKNOWN;
  while (live->count == UNKNOWN && getline(&live->line, &live->room, live->text) > 0)
    if (instruction_in(live->line, &live->address))
      live->count = max_int(0, figure_at(after_any(live->line, "// |")));
}

// The padding after a routine is in one text only.
static int live_count_at(LiveCounts *live, uint64_t address) {
  int count = live->address == address ? live->count : UNKNOWN;
  if (count != UNKNOWN) advance(live);
  return max_int(count, 0);
}

// Cubins of recent compilers mark their spills. In others, any fixed place on the stack counts.
static void finish_routine(Listing *listing, bool has_marks) {
  for (int n = 0; has_marks && listing->is_open && n < listing->routine.count; n++)
    if (!listing->routine.items[n].is_marked_spill) listing->routine.items[n].spill = NO_SPILL;
  close_routine(listing, false);
}

static Instruction *decode(Listing *listing, uint64_t address, const char *text) {
  Instruction *instruction = add_instruction(listing, address);
  bool is_conditional = *text == '@';
  const char *name = is_conditional ? skip_blanks(text + strcspn(text, " \t")) : text;
  const char *label = after_any(name, "`(");
  instruction->is_store = after(name, "STL");
  instruction->is_marked_spill = strstr(name, "SpillRefill");
  bool is_on_stack = strstr(name, "[R1]") || strstr(name, "[R1+") || instruction->is_marked_spill;
  if (is_on_stack && (after(name, "STL") || after(name, "LDL"))) instruction->spill = SCRATCH_SPILL;
  if (after(name, "BRA") && label) {
    char *target = new_text("%.*s", (int)strcspn(label, ")"), label);
    add_jump(listing, target);
    free(target);
    is_conditional |= strchr(name, ',') || after(name, "BRA.DIV") || after(name, "BRA.CONV");
  }
  if (after(name, "BRA") || after(name, "EXIT") || after(name, "RET") || after(name, "BRX"))
    instruction->falls_through = is_conditional;
  return instruction;
}

// File "a.h", line 3 inlined at "b.cu", line 9. The callers follow in comments of their own.
static void read_location(json_t *frames, const char *file) {
  int line = max_int(0, figure_at(after_any(file, "\", line")));
  char *location = new_text("%.*s:%d:0", (int)strcspn(file, "\""), file, line);
  add_frame(frames, location, strlen(location));
  free(location);
}

void read_nvidia_listing(Listing *listing, FILE *with_lines, FILE *with_live_registers) {
  char *line = NULL, arch[ARCH_SIZE] = "";
  size_t room = 0;
  LiveCounts counts = {.text = with_live_registers};
  advance(&counts);
  bool has_marks = false, expects_caller = false;
  while (getline(&line, &room, with_lines) > 0) {
    line[strcspn(line, "\n")] = 0;
    const char *text = skip_blanks(line), *target = after(text, ".target");
    const char *symbol = after(line, ".text."), *file = after(text, "//## File \"");
    uint64_t address;
    const char *code = instruction_in(line, &address);
    int live = code ? live_count_at(&counts, address) : 0;
    if (target) copy_arch(arch, target);
    if (symbol) {
      finish_routine(listing, has_marks);
      open_routine(listing, new_text("%.*s", (int)strcspn(symbol, ":"), symbol), arch);
    } else if (!listing->is_open) {
      continue;
    } else if (file) {
      read_location(expects_caller && listing->frames ? listing->frames : start_frames(listing),
                    file);
      expects_caller = strstr(file, " inlined at ");
    } else if (code) {
      Instruction *instruction = decode(listing, address, code);
      instruction->live_registers = live;
      has_marks |= instruction->is_marked_spill;
    } else if (after(line, ".L")) {
      line[strcspn(line, ":")] = 0;
      add_label(listing, line);
    }
  }
  finish_routine(listing, has_marks);
  free(line);
  free(counts.line);
}
