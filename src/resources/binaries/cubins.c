// The figures of one cubin. A section of code is one kernel or function, and after a kernel stand
// the functions that were compiled into it.
#include "base/failure.h"
#include "device/targets.h"
#include "resources/binaries/cubin_info.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/sass.h"
#include "resources/binaries/tools.h"
#include "resources/code/nvidia_listing.h"
#include "resources/scan.h"
#include <unistd.h>

typedef struct {
  Findings *findings;
  ElfFile file;
  FunctionInfo *info;
  char arch[ARCH_SIZE];
  bool is_decoded, marks_spills;
  json_t *spills; // as read_nvidia_listing() takes them
} Cubin;

// A kernel's or function's instructions in their section.
typedef struct {
  const Symbol *symbol;
  const FunctionInfo *info;
  const Section *section;
  size_t start, end;
} Body;

typedef struct {
  int spilled_bytes; // or UNKNOWN
  int local_accesses, stack_moves;
} Survey;

static bool is_reloaded(Body body, Sass store) {
  for (size_t at = body.end; at > body.start; at -= SASS_BYTES) {
    Sass load = decode_sass(body.section->content, at - SASS_BYTES);
    if (load.kind == LOCAL_LOAD && load.is_on_stack && load.offset == store.offset &&
        load.data_register == store.data_register)
      return true;
  }
  return false;
}

static void count_spill(Cubin *cubin, Body body, size_t address, Survey *survey) {
  Sass sass = decode_sass(body.section->content, address);
  if (wants_places(cubin->findings)) mark_nvidia_spill(cubin->spills, body.section->name, address);
  if (sass.kind == OTHER_INSTRUCTION || sass.kind == STACK_MOVE) survey->spilled_bytes = UNKNOWN;
  if ((sass.kind == LOCAL_STORE || sass.kind == SHARED_STORE) && survey->spilled_bytes != UNKNOWN)
    survey->spilled_bytes += sass.bytes;
}

// ptxas counts the registers that a function saves for its caller as spills, but does not mark
// them. Each is a register's first store, and comes back to it from the same place.
static void count_saves(Cubin *cubin, Body body, const bool *is_marked, Survey *survey) {
  int saved_at[256];
  bool is_seen[256] = {0}, is_saved[256] = {0};
  for (size_t at = body.start; at < body.end; at += SASS_BYTES) {
    Sass sass = decode_sass(body.section->content, at);
    int r = sass.data_register;
    if (!sass.is_on_stack || is_marked[at / SASS_BYTES]) continue;
    if (sass.kind == LOCAL_STORE && !is_seen[r]) {
      is_seen[r] = true;
      is_saved[r] = is_reloaded(body, sass);
      saved_at[r] = sass.offset;
    } else if (sass.kind != LOCAL_LOAD) {
      continue;
    }
    if (is_saved[r] && saved_at[r] == sass.offset) count_spill(cubin, body, at, survey);
  }
}

static Survey survey_code(Cubin *cubin, Body body, const bool *is_marked) {
  Survey survey = {0};
  for (size_t at = body.start; at < body.end && cubin->is_decoded; at += SASS_BYTES) {
    SassKind kind = decode_sass(body.section->content, at).kind;
    survey.local_accesses += kind == LOCAL_STORE || kind == LOCAL_LOAD;
    survey.stack_moves += kind == STACK_MOVE && at > 0; // a kernel first loads the pointer
    if (is_marked[at / SASS_BYTES]) count_spill(cubin, body, at, &survey);
  }
  if (!is_cuda_kernel(body.symbol) && survey.local_accesses && survey.stack_moves)
    count_saves(cubin, body, is_marked, &survey);
  bool uses_stack = cubin->is_decoded ? survey.local_accesses > 0 : body.info->frame_bytes != 0;
  if (uses_stack && !cubin->marks_spills) survey.spilled_bytes = UNKNOWN;
  return survey;
}

static int sum_if_known(int a, int b) { return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : a + b; }

// From Hopper on, a linked kernel's shared memory includes a kilobyte that is the driver's.
static int own_shared_bytes(const Cubin *cubin, const FunctionInfo *info) {
  enum { RESERVE = 1024 };
  bool has_reserve = sm_number(cubin->arch) >= 90 && cubin->file.header.e_type != ET_REL;
  return has_reserve && info->shared_bytes >= RESERVE ? info->shared_bytes - RESERVE
                                                      : info->shared_bytes;
}

static void describe_kernel(const Cubin *cubin, Body body, Survey survey, int *figures) {
  const FunctionInfo *info = body.info;
  int in_header = (int)(body.section->header.sh_info >> 24); // where older cubins have it
  figures[REGISTERS] = info->registers == UNKNOWN && in_header ? in_header : info->registers;
  figures[SCRATCH_BYTES] = sum_if_known(info->stack_bytes, info->local_bytes);
  figures[SHARED_BYTES] = own_shared_bytes(cubin, info);
  figures[BLOCK_THREADS] = info->block_threads;
  figures[REGISTER_LIMIT] = info->register_limit;
  figures[MAKES_CALLS] = info->calls_out;
  // Any move of the stack pointer but that for the frame is an alloca(), which no figure counts.
  bool has_alloca = survey.local_accesses && survey.stack_moves > (info->frame_bytes > 0);
  if (info->has_unbounded_stack || has_alloca)
    figures[DYNAMIC_STACK] = 1;
  else if (info->stack_bytes != UNKNOWN)
    figures[DYNAMIC_STACK] = 0;
}

// Its symbol is $KERNEL$FUNCTION. It shares the kernel's frame, unless it is recursive or called
// through a pointer; and then the kernel's stated stack leaves it out.
static void describe_inner_function(Body body, Survey survey, Usage *usage, Usage *kernel) {
  usage->caller = new_text("%s", kernel->symbol);
  kernel->figures[MAKES_CALLS] |= !after(usage->symbol, "__cuda_");
  if (survey.stack_moves == 0) return;
  kernel->figures[DYNAMIC_STACK] = 1;
  if (body.info->frame_bytes > 0) usage->figures[SCRATCH_BYTES] = body.info->frame_bytes;
}

static const char *name_of(Body body) {
  const char *name = body.symbol->name, *second = *name == '$' ? strchr(name + 1, '$') : NULL;
  return second ? second + 1 : name;
}

static void read_section(Cubin *cubin, Body *bodies, int count) {
  const Section *section = bodies->section;
  bool *is_marked = allocate(section->content.size / SASS_BYTES + 1, sizeof *is_marked);
  const Addresses *marks = &bodies->info->spills;
  for (int n = 0; n < marks->count; n++)
    if (marks->items[n] < section->content.size) is_marked[marks->items[n] / SASS_BYTES] = true;
  Usage *first = NULL;
  for (int n = 0; n < count; n++) {
    Body body = bodies[n];
    body.end =
        n + 1 < count ? bodies[n + 1].start : section->content.size / SASS_BYTES * SASS_BYTES;
    Survey survey = survey_code(cubin, body, is_marked);
    Usage *usage = new_usage(cubin->findings, new_text("%s", name_of(body)), cubin->arch, true);
    usage->is_function = !is_cuda_kernel(body.symbol);
    usage->may_spill = survey.spilled_bytes == UNKNOWN;
    usage->figures[SPILLS] = survey.spilled_bytes;
    usage->figures[CODE_BYTES] = (int)((first ? body.end : section->content.size) - body.start);
    if (!usage->is_function)
      describe_kernel(cubin, body, survey, usage->figures);
    else if (first)
      describe_inner_function(body, survey, usage, first);
    else
      usage->figures[SCRATCH_BYTES] = body.info->frame_bytes;
    if (!first) first = usage;
  }
  free(is_marked);
}

static int in_order_of_code(const void *a, const void *b) {
  const Body *first = a, *second = b;
  if (first->section != second->section) return first->section < second->section ? -1 : 1;
  return (first->start > second->start) - (first->start < second->start);
}

static void read_figures(Cubin *cubin) {
  const ElfFile *file = &cubin->file;
  Body *bodies = allocate(file->symbols.count, sizeof *bodies);
  int count = 0;
  for (int n = 0; n < file->symbols.count; n++) {
    const Symbol *symbol = &file->symbols.items[n];
    const Section *section = code_section_of(file, symbol);
    if (section && symbol->entry.st_value < section->content.size)
      bodies[count++] = (Body){symbol, &cubin->info[n], section,
                               symbol->entry.st_value / SASS_BYTES * SASS_BYTES, 0};
    cubin->marks_spills |= cubin->is_decoded && cubin->info[n].spills.count > 0;
  }
  qsort(bodies, count, sizeof *bodies, in_order_of_code);
  int sections = 0;
  for (int first = 0, end = 0; first < count; first = end, sections++) {
    while (end < count && bodies[end].section == bodies[first].section) end++;
    read_section(cubin, bodies + first, end - first);
  }
  for (int n = 0; n < file->sections.count; n++)
    sections -=
        after(file->sections.items[n].name, ".text.") && file->sections.items[n].content.size > 0;
  if (sections < 0) doubt_damage(cubin->findings, "the table of a cubin's symbols");
  free(bodies);
}

static void read_instructions(const Cubin *cubin, Content content, int first) {
  Findings *findings = cubin->findings;
  bool is_wanted = false;
  for (int n = first; n < findings->usages.count; n++)
    is_wanted |= wants_kernel(findings, findings->usages.items[n]->symbol, cubin->arch);
  if (!is_wanted) return;
  char *copy = content.path ? NULL : saved_copy(content);
  const char *path = copy ? copy : content.path;
  NvidiaCode code = {.arch = cubin->arch,
                     .with_lines = run_tool(findings->file, "nvdisasm", "--print-code",
                                            "--print-line-info-inline", path),
                     .with_live_registers = run_tool(findings->file, "nvdisasm", "--print-code",
                                                     "--life-range-mode", "count", path),
                     .spills = cubin->marks_spills ? cubin->spills : NULL};
  Listing listing = start_listing(findings);
  if (code.with_lines && code.with_live_registers) read_nvidia_listing(&listing, code);
  finish_listing(&listing, first);
  close_checked(code.with_lines);
  close_checked(code.with_live_registers);
  if (copy) unlink(copy);
  free(copy);
}

// The note on the tools has their version and their command line.
static void identify(Cubin *cubin) {
  enum { NEWER_ABI = 0x41 }; // which moved the architecture in the flags
  const GElf_Ehdr *header = &cubin->file.header;
  Content note = section_named(&cubin->file, ".note.nv.tkinfo");
  Content option = rest_of(find_magic(note, "-arch sm_"), strlen("-arch "));
  unsigned sm = header->e_flags >> (header->e_ident[EI_OSABI] == NEWER_ABI ? 8 : 0) & 0xff;
  char *named = option.size ? new_text("%.*s", min_int((int)option.size, ARCH_SIZE), option.bytes)
                            : new_text("sm_%u", sm);
  copy_arch(cubin->arch, named);
  free(named);
  cubin->is_decoded = sm_number(cubin->arch) >= FIRST_DECODED_SM;
  cubin->marks_spills = cubin->is_decoded && note.size && !find_magic(note, "release 12.").size;
}

void read_cubin(Findings *findings, Content content) {
  Cubin cubin = {.findings = findings, .spills = json_object()};
  int first = findings->usages.count;
  if (open_elf_file(&cubin.file, content) && cubin.file.sections.count > 0) {
    identify(&cubin);
    read_symbols(&cubin.file);
    cubin.info = read_cubin_info(&cubin.file);
    read_figures(&cubin);
    if (wants_places(findings)) read_instructions(&cubin, content, first);
    free_cubin_info(&cubin.file, cubin.info);
  } else {
    doubt_damage(findings, "a cubin");
  }
  close_elf_file(&cubin.file);
  json_decref(cubin.spills);
}
