#include "resources/compiler_output.h"
#include "base/failure.h"
#include "base/json.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  json_t *rows;
  json_t *by_name; // the rows of the current architecture
  json_t *row;     // being described, or NULL
  json_t *entry;   // of the metadata, whose name may come after its figures
  int entry_indent;
  char arch[32];
} Parser;

typedef struct {
  const char *label, *field;
} Label;

// The first figure that a text gives for a field stands.
static const Label line_labels[] = {
    // remarks
    {"VGPRs:", "registers"},
    {"AGPRs:", "agprs"},
    {"SGPRs:", "sgprs"},
    {"TotalSGPRs:", "sgprs"},
    {"VGPRs Spill:", "spills"},
    {"SGPRs Spill:", "sgpr_spills"},
    {"ScratchSize [bytes/lane]:", "scratch_bytes"},
    {"ScratchSize [bytes/thread]:", "scratch_bytes"},
    {"LDS Size [bytes/block]:", "shared_bytes"},
    {"Occupancy [waves/SIMD]:", "occupancy"},
    // comments after a kernel's assembly
    {"; NumVgprs:", "registers"},
    {"; NumAgprs:", "agprs"},
    {"; NumSgprs:", "sgprs"},
    {"; TotalNumSgprs:", "sgprs"},
    {"; ScratchSize:", "scratch_bytes"},
    {"; LDSByteSize:", "shared_bytes"},
    {"; Occupancy:", "occupancy"},
    // version 2 code objects
    {"workitem_vgpr_count =", "registers"},
    {"wavefront_sgpr_count =", "sgprs"},
    {"workitem_private_segment_byte_size =", "scratch_bytes"},
    {"workgroup_group_segment_byte_size =", "shared_bytes"},
    {0}};

static const Label metadata_labels[] = {{".vgpr_count:", "registers"},
                                        {".agpr_count:", "agprs"},
                                        {".sgpr_count:", "sgprs"},
                                        {".vgpr_spill_count:", "spills"},
                                        {".sgpr_spill_count:", "sgpr_spills"},
                                        {".private_segment_fixed_size:", "scratch_bytes"},
                                        {".group_segment_fixed_size:", "shared_bytes"},
                                        // version 2
                                        {"NumVGPRs:", "registers"},
                                        {"NumSGPRs:", "sgprs"},
                                        {"NumSpilledVGPRs:", "spills"},
                                        {"NumSpilledSGPRs:", "sgpr_spills"},
                                        {"PrivateSegmentFixedSize:", "scratch_bytes"},
                                        {"GroupSegmentFixedSize:", "shared_bytes"},
                                        {0}};

// These follow their figure.
static const Label ptxas_labels[] = {{" registers", "registers"},
                                     {" bytes spill stores", "spills"},
                                     {" bytes stack frame", "scratch_bytes"},
                                     {" bytes smem", "shared_bytes"},
                                     {0}};

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

// What follows `start` if the text begins with it, or NULL.
static const char *after(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0 ? skip_blanks(text + strlen(start)) : NULL;
}

static const char *after_any(const char *text, const char *part) {
  const char *found = strstr(text, part);
  return found ? after(found, part) : NULL;
}

static void take_figure(json_t *row, const char *field, const char *digits) {
  size_t length = strspn(digits, "0123456789");
  if (length > 0 && length < 10 && !json_is_integer(json_object_get(row, field)))
    put(row, field, json_integer(strtol(digits, NULL, 10)));
}

static void take_labelled(json_t *row, const Label *labels, const char *text) {
  for (const char *rest; row && labels->label; labels++)
    if ((rest = after(text, labels->label))) take_figure(row, labels->field, rest);
}

// A symbol, without the quotes round it; NULL if there is none.
static json_t *symbol_at(const char *text) {
  text += strspn(text, "'\"");
  size_t length = strcspn(text, " \t'\"");
  return length ? json_stringn(text, length) : NULL;
}

// Takes over the name.
static void start_row(Parser *p, json_t *name, bool nvidia) {
  p->row = name ? json_pack("{so sn sn ss? sn sn sn sn ss sn sn sn sn}", "kernel", name, "variant",
                            "for_study", "arch", p->arch[0] ? p->arch : NULL, "registers", "agprs",
                            "sgprs", "spills", "spill_unit", nvidia ? "bytes" : "VGPRs",
                            "sgpr_spills", "scratch_bytes", "shared_bytes", "occupancy")
                : NULL;
  if (!p->row) return;
  json_array_append_new(p->rows, p->row);
  json_object_set(p->by_name, text_in(p->row, "kernel"), p->row);
}

static void finish_entry(Parser *p) {
  json_t *name = json_object_get(p->entry, "kernel"), *value;
  if (name) {
    const char *field;
    if (!(p->row = json_object_get(p->by_name, json_string_value(name))))
      start_row(p, json_incref(name), false);
    json_object_foreach(p->entry, field, value) {
      if (json_is_null(json_object_get(p->row, field))) json_object_set(p->row, field, value);
    }
  }
  json_decref(p->entry);
  p->entry = p->row = NULL;
}

// The list of kernels in YAML metadata. Their arguments have names too, further indented.
static bool read_metadata(Parser *p, const char *line) {
  const char *text = skip_blanks(line), *item = after(text, "- "), *name;
  int indent = (int)(text - line);
  if (after(text, "amdhsa.kernels:") || after(text, "Kernels:")) p->entry_indent = 0;
  if (p->entry_indent < 0) return false;
  if (item && p->entry_indent == 0) p->entry_indent = indent;
  if (*text && p->entry_indent > 0 && indent <= p->entry_indent) {
    finish_entry(p);
    if (!item || indent < p->entry_indent) {
      p->entry_indent = -1;
      return false;
    }
    p->entry = json_object();
    text = item;
    indent += 2;
  }
  take_labelled(p->entry, metadata_labels, text);
  if (p->entry && indent == p->entry_indent + 2 &&
      ((name = after(text, ".name:")) || (name = after(text, "Name:"))))
    put(p->entry, "kernel", symbol_at(name));
  return true;
}

// Version 2 code objects add one to the stepping of gfx900 to gfx906 where XNACK may be on.
static unsigned long stepping_of(const char *major, const char *stepping) {
  unsigned long number = strtoul(stepping, NULL, 10);
  return strcmp(major, "9") == 0 && number < 8 ? number & ~1UL : number;
}

static void read_architecture(Parser *p, const char *line) {
  const char *gfx = strstr(line, "gfx"), *isa = after(line, ".hsa_code_object_isa");
  char arch[sizeof p->arch], parts[3][3];
  bool notes = after(line, "amdhsa.target:");
  const char *option = strstr(line, "-target-cpu gfx"); // of a command line that -v printed
  if (option || (gfx && (notes || after(line, ".amdgcn_target"))))
    sscanf(option ? strstr(option, "gfx") : gfx, "%31[a-z0-9-]", arch);
  else if (isa && sscanf(isa, "%2[0-9],%2[0-9],%2[0-9]", parts[0], parts[1], parts[2]) == 3)
    snprintf(arch, sizeof arch, "gfx%s%s%lx", parts[0], parts[1], stepping_of(parts[0], parts[2]));
  else
    return;
  // Notes name their target after their kernels.
  const char *name;
  json_t *row;
  json_object_foreach(p->by_name, name, row) {
    if (notes && json_is_null(json_object_get(row, "arch"))) put(row, "arch", json_string(arch));
  }
  json_object_clear(p->by_name);
  snprintf(p->arch, sizeof p->arch, "%s", notes ? "" : arch);
}

static void read_ptxas(Parser *p, const char *line) {
  const char *rest;
  if ((rest = after_any(line, "Compiling entry function"))) {
    const char *arch = after_any(rest, " for '");
    if (!arch || sscanf(arch, "%31[a-z_0-9]", p->arch) != 1) p->arch[0] = 0;
    start_row(p, symbol_at(rest), true);
    p->arch[0] = 0;
  } else if ((rest = after_any(line, "Function properties for"))) {
    json_t *name = symbol_at(rest);
    if (!json_equal(name, json_object_get(p->row, "kernel"))) p->row = NULL; // a device function
    json_decref(name);
  }
  if (strcmp(text_in(p->row, "spill_unit"), "bytes") != 0) return;
  for (const Label *label = ptxas_labels; label->label; label++) {
    const char *digits = strstr(line, label->label);
    while (digits && digits > line && isdigit((unsigned char)digits[-1])) digits--;
    if (digits) take_figure(p->row, label->field, digits);
  }
  if (strstr(line, " registers")) take_figure(p->row, "shared_bytes", "0"); // ptxas omits a zero
}

static void read_line(Parser *p, const char *line) {
  if (read_metadata(p, line)) return;
  const char *text = skip_blanks(line), *rest = after_any(line, "remark:");
  read_architecture(p, text);
  read_ptxas(p, text);
  if (rest) text = after_any(rest, ":0:0:") ? after_any(rest, ":0:0:") : rest;
  if ((rest = after(text, "Function Name:")) || (rest = after(text, "Kernel Name:")) ||
      (rest = after(text, ".amdhsa_kernel ")) || (rest = after(text, ".amdgpu_hsa_kernel ")))
    start_row(p, symbol_at(rest), false);
  if (after(text, "; Function info:")) p->row = NULL;
  take_labelled(p->row, line_labels, text);
}

// Drops the escapes with which compilers colour their output.
static void remove_colours(char *line) {
  char *to = line;
  for (; *line; line++)
    if (line[0] == '\033' && line[1] == '[' && line[2 + strspn(line + 2, "0123456789;")])
      line += 2 + strspn(line + 2, "0123456789;");
    else
      *to++ = *line;
  *to = 0;
}

void parse_compiler_output(const char *text, json_t *rows) {
  Parser parser = {.rows = json_array(), .by_name = json_object(), .entry_indent = -1};
  char *copy = strdup(text), *state;
  if (!copy) abandon("out of memory");
  for (char *line = strtok_r(copy, "\r\n", &state); line; line = strtok_r(NULL, "\r\n", &state)) {
    remove_colours(line);
    read_line(&parser, line);
  }
  finish_entry(&parser);
  for (size_t n = 0; n < json_array_size(parser.rows); n++)
    if (!isnan(number_in(json_array_get(parser.rows, n), "registers")))
      json_array_append(rows, json_array_get(parser.rows, n));
  json_decref(parser.rows);
  json_decref(parser.by_name);
  free(copy);
}
