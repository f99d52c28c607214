#include "base/failure.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/tools.h"
#include "resources/code/amd_listing.h"
#include "resources/names.h"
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

// Only the instructions show whether AGPRs hold spills.
static bool needs_instructions(const Findings *findings, const Usage *usage) {
  return (findings->sites || (has_agprs(usage->arch) && usage->figures[AGPRS] != 0)) &&
         name_matches(findings->pattern, usage->symbol);
}

// A command line holds a limited list of symbols, so a long one means all.
static char *choice_of_symbols(const Findings *findings, int first) {
  enum { LONGEST = 100000 };
  char *choice = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&choice, &length);
  if (!stream) abandon("out of memory");
  for (int n = first, count = 0; n < findings->usages.count; n++)
    if (needs_instructions(findings, findings->usages.items[n]))
      fprintf(stream, "%s%s",
              count++ ? "," : "--disassemble-symbols=", findings->usages.items[n]->symbol);
  fclose(stream);
  if (length < LONGEST && (!findings->sites || findings->pattern)) return choice;
  free(choice);
  return new_text("--disassemble");
}

static void read_instructions(Findings *findings, const char *path, int first) {
  if (first == findings->usages.count) return;
  char *choice = choice_of_symbols(findings, first), *line = NULL;
  FILE *text = *choice ? run_tool(findings->file, "llvm-objdump", choice, path) : NULL;
  Listing listing = start_listing(findings);
  size_t room = 0;
  while (text && getline(&line, &room, text) > 0)
    read_disassembly_line(&listing, findings->usages.items[first]->arch, line);
  close_routine(&listing, true);
  if (tool_succeeded(text) && listing.marks.count) find_source_lines(&listing, path);
  finish_listing(&listing, first);
  free(line);
  free(choice);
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
    read_instructions(findings, paths->items[n], first);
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
  tool_succeeded(text);
  free(words);
}
