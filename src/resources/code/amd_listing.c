#include "resources/code/amd_listing.h"
#include "resources/scan.h"
#include <inttypes.h>

enum { LONGEST_INSTRUCTION = 256, WORD_BYTES = 4 };

static bool has(const char *text, const char *part) { return strstr(text, part) != NULL; }

// Adds v7, a3 or v[4:7] wherever they stand in the text. Gives the first, or UNKNOWN.
static int scan_registers(const char *text, const char *end, Registers *set) {
  int first = UNKNOWN;
  for (const char *at = text; at < end; at++) {
    bool starts_word = at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
    if (!starts_word || (*at != 'v' && *at != 'a')) continue;
    const char *digits = at + 1 + (at[1] == '['), *colon = digits + strspn(digits, "0123456789");
    int low = figure_at(digits), high = at[1] == '[' && *colon == ':' ? figure_at(colon + 1) : low;
    if (low == UNKNOWN || high < low || high >= FIRST_AGPR) continue;
    int base = *at == 'a' ? FIRST_AGPR : 0;
    for (int r = low; r <= high; r++) add_register(set, base + r);
    if (first == UNKNOWN) first = base + low;
  }
  return first;
}

static bool writes_first_operand(const char *name, const char *operands) {
  if (after(name, "v_")) return !after(name, "v_cmp");
  if (has(name, "_lds") || has(operands, " lds")) return false;
  if (has(name, "_atomic"))
    return has(operands, " glc") || has(operands, " sc0") || has(operands, "RETURN");
  return has(name, "_load") || after(name, "ds_read") || has(name, "_rtn") ||
         has(name, "permute") || has(name, "swizzle") || after(name, "image_sample");
}

// Those that add to their result, or write only a part of it.
static bool reads_first_operand(const char *name, const char *operands) {
  return has(name, "mac_") || (after(name, "v_dot") && has(name, "c_")) || has(name, "writelane") ||
         has(name, "_d16") || has(name, "_dpp") || after(name, "v_swap") ||
         after(name, "buffer_atomic") || has(operands, "UNUSED_PRESERVE");
}

// The vector address is the first operand of a scratch store, and otherwise the second.
static bool has_vector_address(const char *name, const char *operands) {
  const char *address = after(name, "scratch_store") ? operands : after_any(operands, ",");
  return address && !after(skip_blanks(address), "off");
}

// A spill goes to a fixed address in scratch, and so has no address in a VGPR.
static void recognise_spill(Instruction *i, const char *name, const char *operands, int written,
                            int read) {
  bool is_scratch = (after(name, "scratch_") || after(name, "buffer_")) &&
                    (has(name, "_load") || has(name, "_store"));
  const char *last = strrchr(operands, ',');
  bool has_fixed_lane = last && isdigit((unsigned char)*skip_blanks(last + 1));
  i->is_store = has(name, "_store") || has(name, "_write");
  i->spill_register = i->is_store ? written : read;
  if (is_scratch)
    i->spill = has_vector_address(name, operands) ? ARRAY_ACCESS : FIXED_ACCESS;
  else if (i->spill_register == UNKNOWN)
    return;
  else if (after(name, "v_accvgpr_write") || after(name, "v_accvgpr_read"))
    i->spill = AGPR_SPILL;
  else if ((after(name, "v_writelane") || after(name, "v_readlane")) && has_fixed_lane)
    i->spill = SGPR_SPILL;
}

static void decode(Listing *listing, Instruction *i, char *text) {
  char *name = text + strspn(text, " \t"), *operands = name + strcspn(name, " \t");
  if (*operands) *operands++ = 0;
  const char *end = operands + strlen(operands), *others = operands;
  int written = UNKNOWN;
  if (writes_first_operand(name, operands)) {
    others += strcspn(operands, ",");
    written = scan_registers(operands, others, &i->writes);
    if (reads_first_operand(name, operands)) scan_registers(operands, others, &i->reads);
  }
  int read = scan_registers(others, end, &i->reads);
  if (has(name, "mfma") || has(name, "smfmac"))
    scan_registers(operands, end, &listing->matrix_registers);
  recognise_spill(i, name, operands, written, read);
  Summary *summary = open_summary(listing);
  summary->points_to_scratch |= has(operands, "src_private_base") || has(operands, "MEM_BASES, 0,");
  if (summary->points_to_scratch && after(name, "flat_")) i->spill = ARRAY_ACCESS;
  i->falls_through &= !after(name, "s_branch") && !after(name, "s_endpgm") &&
                      !after(name, "s_setpc") && !after(name, "s_code_end");
  if (after(name, "s_swappc")) summary->calls = true;
}

// RDNA issues two instructions as one, with "::" between them.
static void add_text_as_instruction(Listing *listing, uint64_t address, const char *text,
                                    size_t length) {
  char copy[LONGEST_INSTRUCTION];
  snprintf(copy, sizeof copy, "%.*s", (int)length, text);
  Instruction *instruction = add_instruction(listing, address);
  char *second = strstr(copy, "::");
  if (second) *second = 0;
  decode(listing, instruction, copy);
  if (second) decode(listing, instruction, second + 2);
}

// The comment of a .loc is "FILE:LINE:COLUMN", and newer compilers add " @[ CALLER ... ]".
static void read_location(Listing *listing, const char *line) {
  json_t *frames = start_frames(listing);
  for (const char *at = after_any(line, "; "); at; at = after_any(at, " @[")) {
    const char *end = strstr(at, " @[") ? strstr(at, " @[") : strstr(at, " ]");
    add_frame(frames, at, end ? (size_t)(end - at) : strlen(at));
  }
}

// Labels go by their names without the .L that makes them local.
static void add_named(Listing *listing, void (*add)(Listing *, const char *), const char *name) {
  if (after(name, ".L")) name += strlen(".L");
  char *label = new_text("%.*s", (int)strcspn(name, ":-;) \t"), name);
  add(listing, label);
  free(label);
}

static void read_instruction(Listing *listing, const char *text, size_t length) {
  add_text_as_instruction(listing, listing->routine.count, text, length);
  Instruction *instruction = &listing->routine.items[listing->routine.count - 1];
  bool is_marked = has(text + length, "Folded Spill") || has(text + length, "Folded Reload");
  if (is_marked && (instruction->spill == FIXED_ACCESS || instruction->spill == ARRAY_ACCESS))
    instruction->spill = SCRATCH_SPILL;
  // A far jump names its label when it adds to the address, two instructions before it goes.
  const char *block = strstr(text, "BB");
  if (after(text, "s_branch") || after(text, "s_cbranch"))
    add_named(listing, add_jump, skip_blanks(text + strcspn(text, " \t")));
  else if (block && block < text + length)
    add_named(listing, add_jump, block);
}

void read_assembly_line(Listing *listing, const char *arch, const char *line) {
  const char *text = skip_blanks(line), *type = after(text, ".type");
  if (type && has(type, "@function")) {
    close_routine(listing, true);
    open_routine(listing, new_text("%.*s", (int)strcspn(type, ","), type), arch);
  }
  if (after(text, ".Lfunc_end")) close_routine(listing, true);
  if (!listing->is_open) return;
  size_t word = strcspn(text, " \t;"), length = strcspn(text, ";");
  open_summary(listing)->marks_spills |= after(text, "; %bb.") != NULL;
  if (after(text, ".loc")) {
    if (wants_places(listing->findings)) read_location(listing, text);
  } else if (word > 0 && text[word - 1] == ':') {
    add_named(listing, add_label, text);
  } else if (islower((unsigned char)*text) && memchr(text, '_', word) &&
             !memchr(text, '=', length)) {
    read_instruction(listing, text, length);
  }
}

static void add_address(Listing *listing, void (*add)(Listing *, const char *), uint64_t address) {
  char label[24];
  snprintf(label, sizeof label, "%" PRIx64, address);
  add(listing, label);
}

// Any other name is a label, or the section's for the padding before the first routine.
static void read_symbol(Listing *listing, const char *arch, const json_t *functions,
                        const char *text) {
  char *symbol = new_text("%.*s", (int)strcspn(text, ">"), text);
  if (!json_object_get(functions, symbol)) {
    free(symbol);
    return;
  }
  close_routine(listing, true);
  open_routine(listing, symbol, arch);
}

void read_disassembly_line(Listing *listing, const char *arch, const json_t *functions,
                           const char *line) {
  const char *symbol = isxdigit((unsigned char)*line) ? after_any(line, " <") : NULL;
  if (symbol) read_symbol(listing, arch, functions, symbol);
  const char *text = skip_blanks(line), *comment = strstr(text, "//");
  if (symbol || !comment || !listing->is_open) return;
  char *encoding; // after the address and a colon; a branch has its distance in the low half
  uint64_t address = strtoull(comment + 2, &encoding, 16);
  if (wants_places(listing->findings)) add_address(listing, add_label, address);
  add_text_as_instruction(listing, address, text, comment - text);
  const char *operand = skip_blanks(text + strcspn(text, " \t"));
  if (*encoding && (after(text, "s_branch") || after(text, "s_cbranch")))
    add_address(listing, add_jump,
                address + WORD_BYTES * (1L + (int16_t)strtoul(encoding + 1, NULL, 16)));
  // A far jump is s_getpc, then an addition to what that gave, which is the addition's own address.
  const Routine *routine = &listing->routine;
  bool follows_getpc = routine->count > 1 && routine->items[routine->count - 2].reads_counter;
  routine->items[routine->count - 1].reads_counter = after(text, "s_getpc");
  const char *distance = strrchr(operand, ',');
  if (follows_getpc && after(text, "s_add_u32") && distance)
    add_address(listing, add_jump, address + (int32_t)strtoll(distance + 1, NULL, 0));
}
