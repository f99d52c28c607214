#include "resources/code/listing.h"
#include "base/failure.h"
#include "base/json.h"
#include "resources/code/lines.h"
#include "resources/code/sites.h"
#include "resources/occupancy.h"
#include "resources/scan.h"

enum { PEAK_INSTRUCTIONS = 48 }; // enough to span several lines of source

Listing start_listing(Findings *findings) {
  return (Listing){.findings = findings, .all_frames = json_array()};
}

void open_routine(Listing *listing, char *symbol, const char *arch) {
  Summary *summary = &APPEND(&listing->summaries);
  *summary = (Summary){.symbol = symbol};
  copy_arch(summary->arch, arch);
  listing->is_open = true;
  listing->labels = json_object();
  listing->jumps = json_array();
  listing->frames = NULL;
  listing->matrix_registers = (Registers){0};
}

Instruction *add_instruction(Listing *listing, uint64_t address) {
  Instruction *instruction = &APPEND(&listing->routine);
  *instruction = (Instruction){
      .address = address, .frames = listing->frames, .target = NO_TARGET, .falls_through = true};
  return instruction;
}

void add_label(Listing *listing, const char *label) {
  json_object_set_new_nocheck(listing->labels, label, json_integer(listing->routine.count));
}

void add_jump(Listing *listing, const char *label) {
  json_array_append_new(listing->jumps,
                        json_pack("[io]", listing->routine.count - 1, json_string_nocheck(label)));
}

json_t *start_frames(Listing *listing) {
  listing->frames = json_array();
  json_array_append_new(listing->all_frames, listing->frames);
  return listing->frames;
}

void add_frame(json_t *frames, const char *location, size_t length) {
  char *file = new_text("%.*s", (int)length, location);
  int line = UNKNOWN;
  for (int numbers = 0; numbers < 2; numbers++) {
    char *colon = strrchr(file, ':');
    if (!colon || figure_at(colon + 1) == UNKNOWN) break;
    line = figure_at(colon + 1);
    *colon = 0;
  }
  if (line != UNKNOWN && strcmp(file, "??") != 0)
    json_array_append_new(frames, json_pack("[oi]", text_as_json(file), line));
  free(file);
}

static void resolve_jumps(Listing *listing) {
  json_t *jump;
  size_t n;
  json_array_foreach(listing->jumps, n, jump) {
    json_t *target = json_object_get(listing->labels, json_string_value(json_array_get(jump, 1)));
    if (target && json_integer_value(target) < listing->routine.count)
      listing->routine.items[json_integer_value(json_array_get(jump, 0))].target =
          (int)json_integer_value(target);
  }
}

// An AGPR that feeds a matrix instruction is no spill, nor a lane that was never written.
static void sort_out_spills(Listing *listing, Summary *summary) {
  Routine *routine = &listing->routine;
  Registers used = {0}, with_lanes = {0};
  for (Instruction *i = routine->items; i < routine->items + routine->count; i++) {
    add_registers(&used, &i->reads);
    add_registers(&used, &i->writes);
    if (i->spill == SGPR_SPILL && i->is_store) add_register(&with_lanes, i->spill_register);
  }
  for (Instruction *i = routine->items; i < routine->items + routine->count; i++) {
    if ((i->spill == AGPR_SPILL && has_register(&listing->matrix_registers, i->spill_register)) ||
        (i->spill == SGPR_SPILL && !has_register(&with_lanes, i->spill_register)))
      i->spill = NO_SPILL;
    if (i->spill == FIXED_ACCESS && summary->marks_spills) i->spill = ARRAY_ACCESS;
    summary->agpr_stores += i->spill == AGPR_SPILL && i->is_store;
    summary->indexes_scratch |= i->spill == ARRAY_ACCESS;
    int words = i->is_store ? count_registers(&i->reads) : 0;
    if (i->spill == SCRATCH_SPILL) summary->spilled_words += words;
    if (i->spill == FIXED_ACCESS) summary->fixed_words += words;
  }
  for (int r = 0; r < FIRST_AGPR; r++) {
    if (has_register(&used, r)) summary->vgprs = r + 1;
    if (has_register(&used, FIRST_AGPR + r)) summary->agprs = r + 1;
  }
}

static void add_mark(Listing *listing, const Instruction *i, bool is_peak) {
  APPEND(&listing->marks) = (Mark){.routine = listing->summaries.count - 1,
                                   .address = i->address,
                                   .frames = i->frames,
                                   .spill = is_peak ? NO_SPILL : i->spill,
                                   .is_peak = is_peak,
                                   .is_store = i->is_store,
                                   .loop_depth = i->loop_depth,
                                   .live_registers = i->live_registers};
}

static int by_pressure(const void *a, const void *b) {
  const Instruction *first = a, *second = b;
  if (first->live_registers != second->live_registers)
    return second->live_registers - first->live_registers;
  if (first->loop_depth != second->loop_depth) return second->loop_depth - first->loop_depth;
  return (first->address > second->address) - (first->address < second->address);
}

static void mark_instructions(Listing *listing, bool count_live) {
  Routine *routine = &listing->routine;
  resolve_jumps(listing);
  find_loop_depths(routine);
  if (count_live) count_live_registers(routine);
  for (Instruction *i = routine->items; i < routine->items + routine->count; i++)
    if (i->spill || listing->findings->lines) add_mark(listing, i, false);
  qsort(routine->items, routine->count, sizeof *routine->items, by_pressure);
  for (int n = 0; n < min_int(routine->count, PEAK_INSTRUCTIONS); n++)
    if (n == 0 || 4 * routine->items[n].live_registers > 3 * routine->items[0].live_registers)
      add_mark(listing, &routine->items[n], true);
}

void close_routine(Listing *listing, bool count_live) {
  if (!listing->is_open) return;
  Summary *summary = open_summary(listing);
  if (listing->routine.count == 0) {
    free(summary->symbol);
    listing->summaries.count--;
  } else {
    sort_out_spills(listing, summary);
    if (wants_places(listing->findings) &&
        wants_kernel(listing->findings, summary->symbol, summary->arch))
      mark_instructions(listing, count_live);
  }
  free(listing->routine.items);
  listing->routine = (Routine){0};
  json_decref(listing->labels);
  json_decref(listing->jumps);
  listing->is_open = false;
}

// Notes round the VGPRs up where there are AGPRs, or give only the larger of the two counts.
static void complete_usage(Usage *usage, const Summary *summary) {
  int *figures = usage->figures;
  if (usage->is_nvidia) return;
  figures[MAKES_CALLS] = summary->calls;
  if (!has_agprs(usage->arch)) return;
  if (!usage->is_handwritten) figures[AGPR_SPILLS] = summary->agpr_stores;
  if (summary->calls) return;
  if (figures[AGPRS] == UNKNOWN) figures[AGPRS] = summary->agprs;
  if (figures[AGPRS] > 0) figures[REGISTERS] = min_int(figures[REGISTERS], summary->vgprs);
}

// AMD's notes say nothing of device functions, so their code is all there is to go by.
static Usage *add_function(Findings *findings, const Summary *summary) {
  Usage *usage = new_usage(findings, new_text("%s", summary->symbol), summary->arch, false);
  usage->is_function = true;
  usage->may_spill = summary->fixed_words > 0 && summary->indexes_scratch;
  if (!usage->may_spill) usage->figures[SPILLS] = summary->spilled_words + summary->fixed_words;
  return usage;
}

// Where code has no marks, the compiler's counts may tell what an access is. Otherwise a program's
// own arrays, buffers, lanes and AGPRs look like spills.
static SpillKind by_the_counts(SpillKind kind, const Summary *summary, const Usage *usage) {
  if (!usage || usage->is_nvidia) return kind;
  const int *figures = usage->figures;
  bool has_no_scratch = figures[SCRATCH_BYTES] == 0 && figures[DYNAMIC_STACK] <= 0;
  if ((kind == SGPR_SPILL && figures[SGPR_SPILLS] == 0) ||
      (kind == AGPR_SPILL && usage->is_handwritten) ||
      ((kind == ARRAY_ACCESS || kind == FIXED_ACCESS) && has_no_scratch))
    return NO_SPILL;
  if (kind != FIXED_ACCESS || figures[SPILLS] == UNKNOWN) return kind;
  if (figures[SPILLS] == 0) return ARRAY_ACCESS;
  bool are_all_spills = summary->fixed_words == figures[SPILLS] ||
                        (summary->fixed_words < figures[SPILLS] && !summary->indexes_scratch);
  return are_all_spills ? SCRATCH_SPILL : FIXED_ACCESS;
}

static void add_places(Findings *findings, const Summary *summary, const Usage *usage, Mark *marks,
                       int count) {
  bool has_lines = false;
  for (Mark *mark = marks; mark < marks + count; mark++) {
    mark->spill = by_the_counts(mark->spill, summary, usage);
    has_lines |= json_array_size(mark->frames) > 0;
  }
  if (findings->sites) add_sites(findings, summary, marks, count);
  if (findings->lines) add_lines(findings, summary, marks, count);
  if (!has_lines)
    note_file(
        findings,
        after(summary->arch, "sm_")
            ? "some code has no line tables; compile with -lineinfo to see source lines"
            : "some code has no line tables; compile with -gline-tables-only to see source lines");
}

static char *key_of(const char *symbol, const char *arch) {
  return new_text("%s %s", symbol, arch);
}

void finish_listing(Listing *listing, int first_usage) {
  close_routine(listing, true);
  Findings *findings = listing->findings;
  json_t *index = json_object();
  for (int n = first_usage; n < findings->usages.count && listing->summaries.count; n++) {
    char *key = key_of(findings->usages.items[n]->symbol, findings->usages.items[n]->arch);
    remember(index, key, findings->usages.items[n]);
    free(key);
  }
  Mark *mark = listing->marks.items;
  for (int n = 0, marked = 0; n < listing->summaries.count; n++) {
    Summary *summary = &listing->summaries.items[n];
    char *key = key_of(summary->symbol, summary->arch);
    Usage *usage = recall(findings, index, key);
    if (!usage && after(summary->arch, "gfx")) usage = add_function(findings, summary);
    if (usage) complete_usage(usage, summary);
    int first = marked;
    while (marked < listing->marks.count && mark[marked].routine == n) marked++;
    if (marked > first) add_places(findings, summary, usage, mark + first, marked - first);
    free(key);
    free(summary->symbol);
  }
  json_decref(index);
  json_decref(listing->all_frames);
  free(listing->summaries.items);
  free(listing->marks.items);
}
