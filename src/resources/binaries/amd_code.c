#include "base/failure.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/elf_files.h"
#include "resources/binaries/tools.h"
#include "resources/code/amd_listing.h"
#include "resources/occupancy.h"
#include "resources/readers/amd_metadata.h"
#include "resources/scan.h"
#include <inttypes.h>

// llvm-symbolizer answers each address with a line a frame, and an empty one.
static void find_source_lines(Listing *listing, const char *path) {
  char *questions = new_scratch_path();
  FILE *file = fopen(questions, "we");
  for (int n = 0; file && n < listing->marks.count; n++)
    fprintf(file, "0x%" PRIx64 "\n", listing->marks.items[n].address);
  if (!file || fclose(file) != 0) fail(MACHINE_FAILED, "%s: cannot be written", questions);
  const char *words[] = {"llvm-symbolizer", "--inlines", "--functions=none", "--obj", path, NULL};
  Texts answers = lines_of(
      run_tool_with((ToolCall){.subject = listing->findings->file, .input = questions}, words));
  for (int n = 0, line = 0; n < listing->marks.count; n++, line++) {
    json_t *frames = listing->marks.items[n].frames = start_frames(listing);
    for (; line < answers.count && *answers.items[line]; line++)
      add_frame(frames, answers.items[line], strlen(answers.items[line]));
  }
  free_texts(&answers);
  free(questions);
}

// What an object's symbols say of its code.
typedef struct {
  json_t *functions; // the size of each, by name; kernels too
  json_t *callees;   // those that are not kernels
  bool has_labels;   // such as hand-written code has inside a kernel
  bool may_call;
} Layout;

// A kernel has a descriptor, NAME.kd; in version 2 it has a type of its own.
static Layout read_layout(const ElfFile *file) {
  enum { OLD_KERNEL = STT_LOOS };
  Layout layout = {.functions = json_object(), .callees = json_object()};
  json_t *names = json_object();
  for (int n = 0; n < file->symbols.count; n++)
    json_object_set_new_nocheck(names, file->symbols.items[n].name, json_true());
  for (int n = 0; n < file->symbols.count; n++) {
    const Symbol *symbol = &file->symbols.items[n];
    int section = symbol->entry.st_shndx, type = GELF_ST_TYPE(symbol->entry.st_info);
    layout.may_call |= section == SHN_UNDEF && *symbol->name;
    if (section >= file->sections.count || type == STT_SECTION ||
        !(file->sections.items[section].header.sh_flags & SHF_EXECINSTR))
      continue;
    char *descriptor = new_text("%s.kd", symbol->name);
    bool is_kernel = type == OLD_KERNEL || json_object_get(names, descriptor);
    free(descriptor);
    if (is_kernel || type == STT_FUNC)
      json_object_set_new_nocheck(layout.functions, symbol->name,
                                  json_integer((json_int_t)symbol->entry.st_size));
    if (!is_kernel && type == STT_FUNC)
      json_object_set_new_nocheck(layout.callees, symbol->name, json_true());
    layout.has_labels |= !is_kernel && type != STT_FUNC;
  }
  layout.may_call |= file->is_stripped || json_object_size(layout.callees) > 0;
  json_decref(names);
  return layout;
}

// Only the instructions show whether AGPRs hold spills, and whether scratch is for calls.
static bool needs_instructions(const Findings *findings, const Usage *usage) {
  const int *figures = usage->figures;
  bool has_scratch = figures[SCRATCH_BYTES] > 0 || figures[DYNAMIC_STACK] > 0;
  bool is_in_doubt = (has_agprs(usage->arch) && figures[AGPRS] != 0) ||
                     (has_scratch && figures[MAKES_CALLS] == UNKNOWN);
  return (wants_places(findings) || is_in_doubt) &&
         wants_kernel(findings, usage->symbol, usage->arch);
}

// llvm-objdump's option for the code that is needed; empty if none is. It would end a symbol at a
// label, and a command line holds a limited list, so either of those means all.
static char *choice_of_symbols(const Findings *findings, const Layout *layout, int first) {
  enum { LONGEST = 100000 };
  char *choice = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&choice, &length);
  if (!stream) abandon("out of memory");
  int count = 0;
  for (int n = first; n < findings->usages.count; n++)
    if (needs_instructions(findings, findings->usages.items[n]))
      fprintf(stream, "%s%s",
              count++ ? "," : "--disassemble-symbols=", findings->usages.items[n]->symbol);
  for (void *at = json_object_iter(layout->callees); at && count;
       at = json_object_iter_next(layout->callees, at))
    fprintf(stream, ",%s", json_object_iter_key(at));
  fclose(stream);
  if (count == 0 || (length < LONGEST && !layout->has_labels)) return choice;
  free(choice);
  return new_text("--disassemble");
}

static void read_instructions(Findings *findings, const char *path, const Layout *layout,
                              int first) {
  char *choice = choice_of_symbols(findings, layout, first), *line = NULL;
  FILE *text = *choice ? run_tool(findings->file, "llvm-objdump", choice, path) : NULL;
  Listing listing = start_listing(findings);
  size_t room = 0;
  while (text && getline(&line, &room, text) > 0)
    read_disassembly_line(&listing, findings->usages.items[first]->arch, layout->functions, line);
  close_routine(&listing, true);
  if (close_checked(text) && listing.marks.count) find_source_lines(&listing, path);
  finish_listing(&listing, first);
  free(line);
  free(choice);
}

// Completes the usages from `first` on, which the object's notes gave.
static void read_code(Findings *findings, const char *path, int first) {
  Content content = map_file(path);
  ElfFile file;
  bool is_whole = open_elf_file(&file, content);
  if (is_whole) read_symbols(&file);
  Layout layout = read_layout(&file);
  size_t kernels = json_object_size(layout.functions) - json_object_size(layout.callees);
  if (!is_whole || kernels > (size_t)(findings->usages.count - first))
    doubt_damage(findings, "a code object, or the list of its kernels,");
  for (int n = first; n < findings->usages.count; n++) {
    Usage *usage = findings->usages.items[n];
    json_int_t size = json_integer_value(json_object_get(layout.functions, usage->symbol));
    if (size > 0 && size < INT32_MAX) usage->figures[CODE_BYTES] = (int)size;
    if (!layout.may_call && usage->figures[DYNAMIC_STACK] <= 0) usage->figures[MAKES_CALLS] = 0;
  }
  if (is_whole && first < findings->usages.count) read_instructions(findings, path, &layout, first);
  json_decref(layout.functions);
  json_decref(layout.callees);
  close_elf_file(&file);
  unmap_file(content);
}

// Each object's header comes before its notes. Before version 4 only that names the architecture.
static void read_notes(Findings *findings, const Texts *paths, FILE *text) {
  char *line = NULL, arch[ARCH_SIZE] = "";
  size_t room = 0;
  bool goes_on = true;
  for (int n = 0; n < paths->count; n++) {
    int first = findings->usages.count;
    AmdMetadata metadata = start_amd_metadata(findings);
    while (goes_on && (goes_on = getline(&line, &room, text) > 0)) {
      line[strcspn(line, "\n")] = 0;
      if (n + 1 < paths->count && after(line, "File:") &&
          strcmp(after(line, "File:"), paths->items[n + 1]) == 0)
        break;
      if (after(skip_blanks(line), "Flags:") && strstr(line, "gfx"))
        copy_arch(arch, strstr(line, "gfx"));
      read_amd_metadata(&metadata, line);
    }
    char *target = new_text("amdhsa.target: %s", arch);
    read_amd_metadata(&metadata, target);
    free(target);
    finish_amd_metadata(&metadata);
    read_code(findings, paths->items[n], first);
  }
  free(line);
}

void read_amd_code_objects(Findings *findings, const Texts *paths) {
  const char *options[] = {"llvm-readelf", "--file-header", "--notes"};
  const char **words = allocate(COUNT_OF(options) + paths->count + 1, sizeof *words);
  memcpy(words, options, sizeof options);
  for (int n = 0; n < paths->count; n++) words[COUNT_OF(options) + n] = paths->items[n];
  FILE *text = paths->count ? run_tool_with((ToolCall){.subject = findings->file}, words) : NULL;
  if (text) read_notes(findings, paths, text);
  close_checked(text);
  free(words);
}
