#include "resources/code/nvidia_listing.h"
#include "base/portable.h"
#include "resources/scan.h"
#include <inttypes.h>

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
  uint64_t address; // of the next instruction
  int count;        // UNKNOWN at the end
} LiveCounts;

static void advance(LiveCounts *live) {
  char *line = NULL;
  size_t room = 0;
  live->count = UNKNOWN;
  while (live->count == UNKNOWN && getline(&line, &room, live->text) > 0)
    if (instruction_in(line, &live->address))
      live->count = max_int(0, figure_at(after_any(line, "// |")));
  free(line);
}

// The padding after a routine is in one text only.
static int live_count_at(LiveCounts *live, uint64_t address) {
  int count = live->address == address ? live->count : UNKNOWN;
  if (count != UNKNOWN) advance(live);
  return max_int(count, 0);
}

static char *key_of(const char *symbol, uint64_t address) {
  return new_text("%s %" PRIx64, symbol, address);
}

void mark_nvidia_spill(json_t *spills, const char *section, uint64_t address) {
  const char *symbol = after(section, ".text.");
  char *key = key_of(symbol ? symbol : section, address);
  json_object_set_new_nocheck(spills, key, json_true());
  free(key);
}

static SpillKind kind_of_access(Listing *listing, const json_t *spills, uint64_t address,
                                const char *name) {
  bool is_local = after(name, "STL") || after(name, "LDL");
  if (!is_local && !after(name, "STS") && !after(name, "LDS")) return NO_SPILL;
  char *key = key_of(open_summary(listing)->symbol, address);
  bool is_spill = json_object_get(spills, key);
  free(key);
  if (!is_local) return is_spill ? SHARED_SPILL : NO_SPILL;
  if (is_spill) return SCRATCH_SPILL;
  return !spills && (strstr(name, "[R1]") || strstr(name, "[R1+")) ? FIXED_ACCESS : ARRAY_ACCESS;
}

static Instruction *decode(Listing *listing, const json_t *spills, uint64_t address,
                           const char *text) {
  Instruction *instruction = add_instruction(listing, address);
  bool is_conditional = *text == '@';
  const char *name = is_conditional ? skip_blanks(text + strcspn(text, " \t")) : text;
  const char *label = after_any(name, "`(");
  instruction->is_store = after(name, "ST");
  instruction->spill = kind_of_access(listing, spills, address, name);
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

void read_nvidia_listing(Listing *listing, NvidiaCode cubin) {
  char *line = NULL;
  size_t room = 0;
  LiveCounts counts = {.text = cubin.with_live_registers};
  advance(&counts);
  bool expects_caller = false;
  while (getline(&line, &room, cubin.with_lines) > 0) {
    line[strcspn(line, "\n")] = 0;
    const char *text = skip_blanks(line);
    const char *symbol = after(line, ".text."), *file = after(text, "//## File \"");
    uint64_t address;
    const char *code = instruction_in(line, &address);
    int live = code ? live_count_at(&counts, address) : 0;
    if (symbol) {
      close_routine(listing, false);
      open_routine(listing, new_text("%.*s", (int)strcspn(symbol, ":"), symbol), cubin.arch);
    } else if (!listing->is_open) {
      continue;
    } else if (file) {
      read_location(expects_caller && listing->frames ? listing->frames : start_frames(listing),
                    file);
      expects_caller = strstr(file, " inlined at ");
    } else if (code) {
      decode(listing, cubin.spills, address, code)->live_registers = live;
    } else if (after(line, ".L")) {
      line[strcspn(line, ":")] = 0;
      add_label(listing, line);
    }
  }
  close_routine(listing, false);
  free(line);
}
