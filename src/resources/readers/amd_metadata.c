#include "resources/readers/amd_metadata.h"
#include "base/portable.h"
#include "resources/occupancy.h"
#include "resources/scan.h"

static const Label comment_labels[] = {{"; NumVgprs:", REGISTERS},
                                       {"; NumAgprs:", AGPRS},
                                       {"; NumSgprs:", SGPRS},
                                       {"; TotalNumSgprs:", SGPRS},
                                       {"; ScratchSize:", SCRATCH_BYTES},
                                       {"; LDSByteSize:", SHARED_BYTES},
                                       {"; codeLenInByte =", CODE_BYTES},
                                       {".amdhsa_uses_dynamic_stack", DYNAMIC_STACK},
                                       // version 2 code objects
                                       {"workitem_vgpr_count =", REGISTERS},
                                       {"wavefront_sgpr_count =", SGPRS},
                                       {"workitem_private_segment_byte_size =", SCRATCH_BYTES},
                                       {"workgroup_group_segment_byte_size =", SHARED_BYTES},
                                       {0}};

static const Label entry_labels[] = {{".vgpr_count:", REGISTERS},
                                     {".agpr_count:", AGPRS},
                                     {".sgpr_count:", SGPRS},
                                     {".vgpr_spill_count:", SPILLS},
                                     {".sgpr_spill_count:", SGPR_SPILLS},
                                     {".private_segment_fixed_size:", SCRATCH_BYTES},
                                     {".group_segment_fixed_size:", SHARED_BYTES},
                                     {".max_flat_workgroup_size:", BLOCK_THREADS},
                                     {".wavefront_size:", WAVE_THREADS},
                                     {".uses_dynamic_stack:", DYNAMIC_STACK},
                                     {".workgroup_processor_mode:", WGP_MODE},
                                     // version 2
                                     {"IsDynamicCallStack:", DYNAMIC_STACK},
                                     {"NumVGPRs:", REGISTERS},
                                     {"NumSGPRs:", SGPRS},
                                     {"NumSpilledVGPRs:", SPILLS},
                                     {"NumSpilledSGPRs:", SGPR_SPILLS},
                                     {"PrivateSegmentFixedSize:", SCRATCH_BYTES},
                                     {"GroupSegmentFixedSize:", SHARED_BYTES},
                                     {"MaxFlatWorkGroupSize:", BLOCK_THREADS},
                                     {0}};

AmdMetadata start_amd_metadata(Findings *findings) {
  return (AmdMetadata){.findings = findings, .by_symbol = json_object(), .entry_indent = UNKNOWN};
}

static void take_labelled(int *figures, const Label *labels, const char *text) {
  const Label *label = label_at(labels, text);
  if (!label || figures[label->figure] != UNKNOWN) return;
  const char *value = after(text, label->text);
  figures[label->figure] = after(value, "true") ? 1 : after(value, "false") ? 0 : figure_at(value);
}

static Usage *start_kernel(AmdMetadata *m, const char *name) {
  Usage *usage = new_usage(m->findings, symbol_at(name), m->arch, false);
  remember(m->by_symbol, usage->symbol, usage);
  return usage;
}

// From gfx90a on, the metadata's count of VGPRs includes the AGPRs.
static void leave_out_agprs(int *figures, const char *arch) {
  if (has_unified_registers(arch) && figures[AGPRS] > 0 && figures[REGISTERS] >= figures[AGPRS])
    figures[REGISTERS] -= figures[AGPRS];
}

// Version 2 leaves out counts of zero. Later ones always have them, if a compiler wrote the code.
static void fill_in_counts(const AmdMetadata *m, Usage *usage) {
  int *figures = usage->figures;
  usage->is_handwritten = !m->is_version_2 && figures[SPILLS] == UNKNOWN &&
                          figures[SGPR_SPILLS] == UNKNOWN && m->entry[REGISTERS] != UNKNOWN;
  if (usage->is_handwritten) figures[AGPR_SPILLS] = 0;
  if (!usage->is_handwritten && !m->is_version_2) return;
  figures[SPILLS] = max_int(figures[SPILLS], 0);
  figures[SGPR_SPILLS] = max_int(figures[SGPR_SPILLS], 0);
}

// An entry is whole if a line follows it.
static void finish_entry(AmdMetadata *m, bool is_whole) {
  if (m->entry_symbol) {
    Usage *usage = recall(m->findings, m->by_symbol, m->entry_symbol);
    if (!usage) usage = start_kernel(m, m->entry_symbol);
    leave_out_agprs(m->entry, m->arch);
    for (int f = 0; f < FIGURE_COUNT; f++)
      if (usage->figures[f] == UNKNOWN) usage->figures[f] = m->entry[f];
    if (is_whole) fill_in_counts(m, usage);
  }
  free(m->entry_symbol);
  m->entry_symbol = NULL;
  m->commented = NULL;
  for (int f = 0; f < FIGURE_COUNT; f++) m->entry[f] = UNKNOWN;
}

// The list of kernels, amid other text. Their arguments have names too, further indented.
static bool read_entries(AmdMetadata *m, const char *line) {
  const char *text = skip_blanks(line), *item = after(text, "- ");
  int indent = (int)(text - line);
  if (after(text, "amdhsa.kernels:") || after(text, "Kernels:")) {
    m->entry_indent = 0;
    m->is_version_2 = after(text, "Kernels:");
    return true;
  }
  if (m->entry_indent == UNKNOWN || !*text) return false;
  if (item && m->entry_indent == 0) m->entry_indent = indent;
  if (indent <= m->entry_indent || m->entry_indent == 0) {
    finish_entry(m, true);
    if (!item || indent < m->entry_indent) {
      m->entry_indent = UNKNOWN;
      return false;
    }
    text = item;
    indent += 2;
  }
  take_labelled(m->entry, entry_labels, text);
  const char *name = after(text, ".name:") ? after(text, ".name:") : after(text, "Name:");
  if (name && !m->entry_symbol && indent == m->entry_indent + 2) m->entry_symbol = symbol_at(name);
  return true;
}

// Version 2 code objects add one to the stepping of gfx900 to gfx906 where XNACK may be on.
static unsigned long stepping_of(const char *major, const char *stepping) {
  unsigned long number = strtoul(stepping, NULL, 10);
  return strcmp(major, "9") == 0 && number < 8 ? number & ~1UL : number;
}

// Notes name their target after their kernels.
static void name_earlier_kernels(AmdMetadata *m, const char *arch) {
  for (void *at = json_object_iter(m->by_symbol); at;
       at = json_object_iter_next(m->by_symbol, at)) {
    Usage *usage = recall(m->findings, m->by_symbol, json_object_iter_key(at));
    if (usage->arch[0]) continue;
    copy_arch(usage->arch, arch);
    leave_out_agprs(usage->figures, arch);
  }
}

static void read_architecture(AmdMetadata *m, const char *text) {
  const char *gfx = strstr(text, "gfx"), *isa = after(text, ".hsa_code_object_isa");
  char parts[3][3];
  if (gfx && after(text, "amdhsa.target:")) {
    name_earlier_kernels(m, gfx);
    m->arch[0] = 0;
  } else if (gfx && after(text, ".amdgcn_target"))
    copy_arch(m->arch, gfx);
  else if (isa && sscanf(isa, "%2[0-9],%2[0-9],%2[0-9]", parts[0], parts[1], parts[2]) == 3)
    snprintf(m->arch, sizeof m->arch, "gfx%s%s%lx", parts[0], parts[1],
             stepping_of(parts[0], parts[2]));
  else if (!after(text, "Displaying notes found"))
    return;
  json_decref(m->by_symbol);
  m->by_symbol = json_object();
}

void read_amd_metadata(AmdMetadata *m, const char *line) {
  if (read_entries(m, line)) return;
  const char *text = skip_blanks(line), *name = after(text, ".amdhsa_kernel ");
  read_architecture(m, text);
  if (!name) name = after(text, ".amdgpu_hsa_kernel ");
  if (name) m->commented = start_kernel(m, name);
  if (after(text, "; Function info:")) m->commented = NULL;
  if (!m->commented) return;
  take_labelled(m->commented->figures, comment_labels, text);
  int occupancy = figure_at(after(text, "; Occupancy:"));
  if (occupancy != UNKNOWN) m->commented->stated_occupancy = occupancy;
}

void finish_amd_metadata(AmdMetadata *m) {
  if (m->entry_indent != UNKNOWN)
    doubt_file(m->findings, "its list of kernels is cut short; give the whole file");
  finish_entry(m, false);
  json_decref(m->by_symbol);
}
