#include "resources/readers/remarks.h"
#include "base/failure.h"
#include "base/json.h"
#include "resources/scan.h"

static const char SUFFIX[] = "[-Rpass-analysis=kernel-resource-usage]";
static const char LINK_LOCATION[] = "<unknown>:0:0:"; // as the linker prints, without "remark:"
static const Figure OCCUPANCY = FIGURE_COUNT;

static const Label labels[] = {{"VGPRs:", REGISTERS},
                               {"AGPRs:", AGPRS},
                               {"SGPRs:", SGPRS},
                               {"TotalSGPRs:", SGPRS},
                               {"VGPRs Spill:", SPILLS},
                               {"SGPRs Spill:", SGPR_SPILLS},
                               {"ScratchSize [bytes/lane]:", SCRATCH_BYTES},
                               {"ScratchSize [bytes/thread]:", SCRATCH_BYTES},
                               {"LDS Size [bytes/block]:", SHARED_BYTES},
                               {"Dynamic Stack:", DYNAMIC_STACK},
                               {"Occupancy [waves/SIMD]:", FIGURE_COUNT},
                               {0}};

Remarks start_remarks(Findings *findings) {
  return (Remarks){.findings = findings,
                   .at_location = json_object(),
                   .unfinished = json_object(),
                   .first_usage = findings->usages.count};
}

// Remarks do not name their architecture; the commands that -v prints between them do, unless two
// compilations print at once. Each compilation ends with the host's command.
static void read_command(Remarks *r, const char *line) {
  const char *cpu = after_any(line, " -target-cpu "), *name = after_any(line, " -main-file-name ");
  if (!cpu) return;
  char *file = symbol_at(name ? name : "");
  bool is_device = after(cpu, "gfx");
  r->commands_interleave |= is_device && r->compiled_file && strcmp(file, r->compiled_file) != 0;
  free(r->compiled_file);
  r->compiled_file = is_device ? file : NULL;
  copy_arch(r->arch, is_device ? cpu : "");
  if (!is_device) free(file);
}

static json_int_t count_unfinished(Remarks *r, const char *location, int change) {
  json_int_t count = json_integer_value(json_object_get(r->unfinished, location)) + change;
  json_object_set_new_nocheck(r->unfinished, location, json_integer(count < 0 ? 0 : count));
  return count;
}

// Instances of a template share their place, so two that are open at once cannot be told apart.
static void start_kernel(Remarks *r, const char *location, const char *name) {
  Usage *earlier = recall(r->findings, r->at_location, location);
  Usage *usage = new_usage(r->findings, symbol_at(name), r->arch, false);
  APPEND(&r->named) = usage; // NOLINT(bugprone-sizeof-expression): a list of pointers
  if (count_unfinished(r, location, 1) > 1 && earlier)
    earlier->is_tangled = usage->is_tangled = true;
  r->latest = usage;
  remember(r->at_location, location, usage);
}

// A kernel's last line is its LDS. Before clang 19 device functions have remarks too, with an
// occupancy of 0, and their last line is the spills.
static void take_figure(Remarks *r, const char *location, Figure figure, int value) {
  Usage *usage = recall(r->findings, r->at_location, location);
  if (!usage) {
    r->torn_lines++;
    return;
  }
  usage->is_tangled |=
      figure == OCCUPANCY ? !isnan(usage->stated_occupancy) : usage->figures[figure] != UNKNOWN;
  if (figure == OCCUPANCY)
    usage->stated_occupancy = value == UNKNOWN ? NAN : value;
  else
    usage->figures[figure] = value;
  usage->is_function = usage->stated_occupancy == 0 && usage->figures[SHARED_BYTES] == UNKNOWN;
  if (figure == (usage->is_function ? SPILLS : SHARED_BYTES)) count_unfinished(r, location, -1);
}

// It may have been the name of another kernel at the place of one that is open.
static void note_tear(Remarks *r) {
  r->torn_lines++;
  if (r->latest && r->latest->figures[SHARED_BYTES] == UNKNOWN) r->latest->is_tangled = true;
}

static bool ends_after_word(const char *text) {
  const char *rest = skip_blanks(text + strcspn(text, " \t"));
  return !*rest || (after(rest, SUFFIX) && !*after(rest, SUFFIX));
}

// Where a figure depends on a function that is linked later, the compiler gives an expression of
// symbols such as NAME.num_vgpr.
static bool is_symbolic(const char *value) {
  const char *end = strstr(value, SUFFIX);
  return (strstr(value, ".num") || strstr(value, ".private_seg_size")) &&
         (!end || !*after(end, SUFFIX));
}

// False if the line was torn.
static bool read_value(Figure figure, const char *text, int *value) {
  *value = figure != DYNAMIC_STACK ? figure_at(text)
           : after(text, "True")   ? 1
           : after(text, "False")  ? 0
                                   : UNKNOWN;
  if (*value != UNKNOWN && ends_after_word(text) &&
      (figure == DYNAMIC_STACK || strspn(text, "0123456789") == strcspn(text, " \t")))
    return true;
  *value = UNKNOWN;
  return is_symbolic(text);
}

// FILE:LINE:COLUMN stands before "remark:", or after it, or both. Gives the text after them.
static const char *split_location(const char *line, char **location) {
  if (!strstr(line, "remark:")) {
    *location = new_text("%s", LINK_LOCATION);
    return after_any(line, LINK_LOCATION);
  }
  const char *word = strstr(line, "remark:"), *text = after(word, "remark:");
  const char *end = word, *start = word;
  while (start > line && start[-1] == ' ') start--;
  while (start > line && start[-1] != ' ') start--; // past a time stamp or a job's prefix
  for (const char *colon = text; (colon = strstr(colon, ": ")); colon++)
    if (colon > text && isdigit((unsigned char)colon[-1])) {
      start = text;
      end = colon;
      text = after(colon, ":");
      break;
    }
  *location = new_text("%.*s", (int)(end - start), start);
  return text;
}

void read_remark(Remarks *r, const char *line) {
  read_command(r, line);
  bool is_ours = strstr(line, SUFFIX);
  if (!strstr(line, "remark:") && !strstr(line, LINK_LOCATION)) {
    if (is_ours) note_tear(r);
    return;
  }
  char *location;
  const char *text = split_location(line, &location), *name = after(text, "Function Name:");
  if (!name) name = after(text, "Kernel Name:");
  const Label *label = label_at(labels, text);
  const char *value = label ? after(text, label->text) : name;
  int figure = UNKNOWN;
  bool is_whole = value && !strstr(text, "remark:") &&
                  (label ? read_value(label->figure, value, &figure) : ends_after_word(value));
  if (is_whole && label)
    take_figure(r, location, label->figure, figure);
  else if (is_whole)
    start_kernel(r, location, name);
  else if (value || is_ours)
    note_tear(r);
  free(location);
}

// A record that stops short of its last line is where the log was cut, with whatever followed.
static bool is_finished(const Usage *usage) {
  return usage->figures[usage->is_function ? SPILLS : SHARED_BYTES] != UNKNOWN;
}

void finish_remarks(Remarks *r) {
  for (int n = 0; n < r->named.count; n++) {
    const Usage *usage = r->named.items[n];
    if (!usage->is_tangled && !is_finished(usage))
      doubt_file(r->findings,
                 "some kernels' remarks stop short; give the whole log, or the objects");
  }
  free(r->named.items);
  Findings *findings = r->findings;
  bool has_remarks = json_object_size(r->at_location) > 0;
  for (int n = r->first_usage; has_remarks && r->commands_interleave && n < findings->usages.count;
       n++)
    if (!findings->usages.items[n]->is_nvidia) findings->usages.items[n]->arch[0] = 0;
  if (has_remarks && r->commands_interleave)
    note_file(findings,
              "the commands of a parallel build interleave, so architectures are not known");
  if (r->torn_lines)
    doubt_file(findings,
               "%d remarks are torn or belong to no kernel, as happens in a parallel build; give "
               "the object files, or build with make -O or Ninja",
               r->torn_lines);
  json_decref(r->at_location);
  json_decref(r->unfinished);
  free(r->compiled_file);
}
