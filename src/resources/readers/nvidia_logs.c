#include "resources/readers/nvidia_logs.h"
#include "base/portable.h"
#include "resources/scan.h"

NvidiaLog start_nvidia_log(Findings *findings) {
  return (NvidiaLog){
      .findings = findings, .by_symbol = json_object(), .first_usage = findings->usages.count};
}

// Where two wait at once, neither can be given the figures that follow.
static void await_figures(Usage **waiting, int *open, Usage *usage) {
  if (*open > 0) (*waiting)->is_tangled = usage->is_tangled = true;
  *waiting = usage;
  ++*open;
}

static Usage *receiver_of_figures(NvidiaLog *log, Usage *waiting, int *open) {
  if (*open == 0) {
    doubt_file(log->findings, "some figures belong to no kernel: the log is cut, or a parallel "
                              "build tore its lines. Give the object files");
    return NULL;
  }
  --*open;
  return waiting;
}

// To the closing quote, or else to the line's end, since a name from c++filt has spaces.
static char *name_at(const char *text) {
  bool is_quoted = *text == '\'';
  text += is_quoted;
  int length = (int)(is_quoted ? strcspn(text, "'") : strlen(text));
  const char *sequel = strstr(text, "' for '");
  if (is_quoted && sequel) length = (int)(sequel - text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
  return new_text("%.*s", length, text);
}

static void start_entry(NvidiaLog *log, const char *text) {
  const char *named_arch = after_any(text, " for '");
  char arch[ARCH_SIZE];
  copy_arch(arch, named_arch ? named_arch : "");
  Usage *usage = new_usage(log->findings, name_at(text), arch, true);
  await_figures(&log->entry, &log->open_entries, usage);
  char *key = new_text("%s %s", usage->symbol, arch);
  remember(log->by_symbol, key, usage);
  remember(log->by_symbol, usage->symbol, usage);
  free(key);
}

static void start_frame(NvidiaLog *log, const char *text) {
  char *symbol = name_at(text);
  Usage *usage = recall(log->findings, log->by_symbol, symbol);
  if (usage && log->open_entries > 0) {
    free(symbol);
  } else {
    usage = new_usage(log->findings, symbol, "", true);
    usage->is_function = true;
  }
  await_figures(&log->framed, &log->open_frames, usage);
}

static void read_frame(Usage *usage, const char *line) {
  if (!usage) return;
  usage->figures[SCRATCH_BYTES] = figure_before(line, " bytes stack frame");
  usage->figures[SPILLS] = figure_before(line, " bytes spill stores");
  usage->is_tangled |= usage->figures[SPILLS] == UNKNOWN;
}

// A zero is left out.
static void read_usage(Usage *usage, const char *line) {
  if (!usage) return;
  int *figures = usage->figures;
  figures[REGISTERS] = figure_before(line, " registers");
  figures[SHARED_BYTES] = max_int(0, figure_before(line, " bytes smem"));
  figures[SCRATCH_BYTES] =
      max_int(figures[SCRATCH_BYTES], figure_before(line, " bytes cumulative stack size"));
}

static void read_ptxas(NvidiaLog *log, const char *line) {
  const char *entry = after_any(line, "Compiling entry function");
  const char *frame = after_any(line, "Function properties for");
  if (entry)
    start_entry(log, entry);
  else if (frame)
    start_frame(log, frame);
  else if (strstr(line, " bytes stack frame"))
    read_frame(receiver_of_figures(log, log->framed, &log->open_frames), line);
  else if (strstr(line, "ptxas") && figure_at(after_any(line, ": Used ")) != UNKNOWN)
    read_usage(receiver_of_figures(log, log->entry, &log->open_entries), line);
}

// The warning may come before the kernel's figures.
static void read_stack_warning(NvidiaLog *log, const char *line) {
  const char *name = after_any(line, "Stack size for entry function");
  if (name) append_text(&log->unbounded, name_at(name));
}

// The linker's figures include the functions that a kernel calls, so they replace ptxas's.
static void read_nvlink(NvidiaLog *log, const char *line) {
  const char *name = after_any(line, "Function properties for"),
             *target = after_any(line, "(target:");
  Usage *usage;
  if (name) {
    char arch[ARCH_SIZE], *symbol = name_at(name);
    copy_arch(arch, target ? target : "");
    char *key = new_text("%s%s%s", symbol, target ? " " : "", arch);
    usage = recall(log->findings, log->by_symbol, key);
    if (!usage) usage = new_usage(log->findings, name_at(name), arch, true);
    await_figures(&log->linked, &log->open_links, usage);
    free(key);
    free(symbol);
  } else if (strstr(line, " registers")) {
    usage = receiver_of_figures(log, log->linked, &log->open_links);
    if (!usage) return;
    usage->figures[REGISTERS] = figure_before(line, " registers");
    usage->figures[SCRATCH_BYTES] = figure_before(line, " stack");
    usage->figures[SHARED_BYTES] = figure_before(line, " bytes smem");
  }
}

static void read_cuobjdump(NvidiaLog *log, const char *text) {
  const char *arch = after(text, "arch = "), *name = after(text, "Function ");
  size_t length = name ? strlen(name) : 0;
  while (length > 0 && isspace((unsigned char)name[length - 1])) length--;
  if (arch) copy_arch(log->dumped_arch, arch);
  if (length > 1 && name[length - 1] == ':' && !after(name, "Name:"))
    log->dumped =
        new_usage(log->findings, new_text("%.*s", (int)length - 1, name), log->dumped_arch, true);
  if (!log->dumped || !after(text, "REG:")) return;
  int *figures = log->dumped->figures;
  figures[REGISTERS] = figure_at(after(text, "REG:"));
  figures[SCRATCH_BYTES] = figure_at(after_any(text, "STACK:"));
  if (figures[SCRATCH_BYTES] != UNKNOWN)
    figures[SCRATCH_BYTES] += max_int(0, figure_at(after_any(text, "LOCAL:")));
  figures[SHARED_BYTES] = figure_at(after_any(text, "SHARED:"));
  // A stack of 0 does not rule out spills: they may be in shared memory, or await the link.
  if (strstr(text, "STACK:UNKNOWN")) figures[DYNAMIC_STACK] = 1;
  log->dumped->is_function = !strstr(text, "CONSTANT[0]"); // where a kernel's arguments are
  log->dumped = NULL;
}

void read_nvidia_log(NvidiaLog *log, const char *line) {
  if (strstr(line, "nvlink info"))
    read_nvlink(log, line);
  else
    read_ptxas(log, line);
  read_stack_warning(log, line);
  read_cuobjdump(log, skip_blanks(line));
}

static void mark_unbounded_stacks(NvidiaLog *log) {
  const Usages *usages = &log->findings->usages;
  json_t *names = json_object();
  for (int n = 0; n < log->unbounded.count; n++) {
    json_object_set_new_nocheck(names, log->unbounded.items[n], json_true());
    if (!recall(log->findings, log->by_symbol, log->unbounded.items[n]))
      new_usage(log->findings, new_text("%s", log->unbounded.items[n]), "", true);
  }
  for (int n = log->first_usage; n < usages->count; n++)
    if (json_object_get(names, usages->items[n]->symbol))
      usages->items[n]->figures[DYNAMIC_STACK] = 1;
  json_decref(names);
  free_texts(&log->unbounded);
}

// ptxas names no architecture for a function, so it is known only where the log has just one.
void finish_nvidia_log(NvidiaLog *log) {
  mark_unbounded_stacks(log);
  if (log->open_entries || log->open_frames || log->open_links)
    doubt_file(log->findings, "some kernels lack figures: the log is cut, or a parallel build tore "
                              "its lines. Give the object files");
  const Usages *usages = &log->findings->usages;
  const char *only = NULL;
  for (int n = log->first_usage; n < usages->count; n++) {
    const char *arch = usages->items[n]->arch;
    if (arch[0]) only = !only || strcmp(only, arch) == 0 ? arch : "";
  }
  for (int n = log->first_usage; only && n < usages->count; n++) {
    Usage *usage = usages->items[n];
    if (usage->is_nvidia && !usage->arch[0]) copy_arch(usage->arch, only);
  }
  json_decref(log->by_symbol);
}
