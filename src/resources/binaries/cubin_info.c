// The numbers of the attributes are those that `cuobjdump -elf` shows beside their names.
#include "resources/binaries/cubin_info.h"
#include "base/failure.h"
#include "resources/scan.h"

enum {
  EIATTR_MAX_THREADS = 0x05,
  EIATTR_EXTERNS = 0x0f,
  EIATTR_REQNTID = 0x10,
  EIATTR_FRAME_SIZE = 0x11,
  EIATTR_MIN_STACK_SIZE = 0x12,
  EIATTR_MAXREG_COUNT = 0x1b,
  EIATTR_REGCOUNT = 0x2f,
  EIATTR_ANNOTATIONS = 0x55,
};

typedef struct {
  uint8_t format, attribute;
  uint16_t value; // or, in the sized format, how many bytes follow
} Record;

static bool take_record(Content *rest, Record *record, Content *data) {
  enum { SIZED_FORMAT = 4 };
  if (!COPY_HEADER(*record, *rest)) return false;
  *data = part_of(*rest, sizeof *record, record->format == SIZED_FORMAT ? record->value : 0);
  *rest = rest_of(*rest, sizeof *record + data->size);
  return true;
}

static uint32_t word_at(Content data, size_t index) {
  uint32_t word = 0;
  COPY_HEADER(word, rest_of(data, index * sizeof word));
  return word;
}

static int as_figure(uint64_t value) { return value < 1 << 30 ? (int)value : UNKNOWN; }

// The file's own section has records of a symbol and a value.
static void read_file_records(const ElfFile *file, FunctionInfo *all) {
  Record record;
  for (Content rest = section_named(file, ".nv.info"), data; take_record(&rest, &record, &data);) {
    if (word_at(data, 0) >= (uint32_t)file->symbols.count) continue;
    FunctionInfo *info = &all[word_at(data, 0)];
    int value = as_figure(word_at(data, 1));
    if (record.attribute == EIATTR_REGCOUNT) info->registers = value;
    if (record.attribute == EIATTR_FRAME_SIZE) info->frame_bytes = value;
    if (record.attribute == EIATTR_MIN_STACK_SIZE) {
      info->stack_bytes = value;
      info->has_unbounded_stack = value == UNKNOWN;
    }
  }
}

static void read_function_records(Content rest, FunctionInfo *info) {
  enum { SPILL_REFILL = 1 };
  Record record;
  for (Content data; take_record(&rest, &record, &data);) {
    if (record.attribute == EIATTR_MAXREG_COUNT) info->register_limit = record.value;
    if (record.attribute == EIATTR_EXTERNS) info->calls_out = true;
    if (record.attribute == EIATTR_MAX_THREADS || record.attribute == EIATTR_REQNTID)
      info->block_threads =
          as_figure((uint64_t)word_at(data, 0) * word_at(data, 1) * word_at(data, 2));
    for (size_t n = 0; record.attribute == EIATTR_ANNOTATIONS && 4 * n < data.size; n += 2)
      if (word_at(data, n) == SPILL_REFILL) APPEND(&info->spills) = word_at(data, n + 1);
  }
}

const Section *code_section_of(const ElfFile *file, const Symbol *symbol) {
  int index = symbol->entry.st_shndx;
  bool is_defined = GELF_ST_TYPE(symbol->entry.st_info) == STT_FUNC && index != SHN_UNDEF &&
                    index < file->sections.count;
  return is_defined ? &file->sections.items[index] : NULL;
}

// A function's other sections have its name after a prefix.
static void read_function_sections(const ElfFile *file, FunctionInfo *all) {
  json_t *by_name = json_object();
  for (int n = 0; n < file->symbols.count; n++)
    if (GELF_ST_TYPE(file->symbols.items[n].entry.st_info) == STT_FUNC)
      json_object_set_new_nocheck(by_name, file->symbols.items[n].name, json_integer(n));
  for (int n = 0; n < file->sections.count; n++) {
    const Section *section = &file->sections.items[n];
    const char *name = after(section->name, ".nv.");
    name = name ? strchr(name, '.') : NULL;
    const json_t *owner = name ? json_object_get(by_name, name + 1) : NULL;
    if (!owner) continue;
    FunctionInfo *info = &all[json_integer_value(owner)];
    if (after(section->name, ".nv.info.")) read_function_records(section->content, info);
    if (after(section->name, ".nv.shared."))
      info->shared_bytes = as_figure(section->header.sh_size);
    if (after(section->name, ".nv.local.")) info->local_bytes = as_figure(section->header.sh_size);
  }
  json_decref(by_name);
}

// The call graph has pairs of symbols, in lists that each start with a negative number. The first
// list has the direct calls, and the third those through pointers.
//
// Before the link no stack is stated. It is the frame if nothing that is called needs one.
static void follow_calls(const ElfFile *file, FunctionInfo *all) {
  enum { DIRECT_CALLS = -1, INDIRECT_CALLS = -3, MOST_DEPTH = 16 };
  bool is_linked = file->header.e_type != ET_REL;
  uint32_t symbols = file->symbols.count;
  Content graph = section_named(file, ".nv.callgraph");
  for (uint32_t n = 0; n < symbols && !is_linked; n++)
    all[n].stack_bytes = all[n].calls_out ? UNKNOWN : all[n].frame_bytes;
  bool has_changed = true;
  for (int depth = 0; has_changed; depth++) {
    has_changed = false;
    for (int n = 0, list = 0; 4 * (size_t)n < graph.size; n += 2) {
      uint32_t caller = word_at(graph, n), callee = word_at(graph, n + 1);
      if (caller == 0) list = (int)callee;
      if (caller == 0 || caller >= symbols || (list != DIRECT_CALLS && list != INDIRECT_CALLS))
        continue;
      bool is_free = list == DIRECT_CALLS && callee < symbols && all[callee].stack_bytes == 0;
      all[caller].calls_out |= !is_free || !after(file->symbols.items[callee].name, "__cuda_");
      if (is_linked || (is_free && depth < MOST_DEPTH) || all[caller].stack_bytes == UNKNOWN)
        continue;
      all[caller].stack_bytes = UNKNOWN;
      has_changed = true;
    }
  }
}

FunctionInfo *read_cubin_info(const ElfFile *file) {
  FunctionInfo *all = allocate(file->symbols.count, sizeof *all);
  for (int n = 0; n < file->symbols.count; n++)
    all[n] = (FunctionInfo){.registers = UNKNOWN,
                            .frame_bytes = UNKNOWN,
                            .stack_bytes = UNKNOWN,
                            .register_limit = UNKNOWN,
                            .block_threads = UNKNOWN};
  read_file_records(file, all);
  read_function_sections(file, all);
  follow_calls(file, all);
  return all;
}

void free_cubin_info(const ElfFile *file, FunctionInfo *info) {
  for (int n = 0; n < file->symbols.count; n++) free(info[n].spills.items);
  free(info);
}
