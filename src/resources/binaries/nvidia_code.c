#include "base/failure.h"
#include "resources/binaries/device_code.h"
#include "resources/binaries/tools.h"
#include "resources/code/nvidia_listing.h"
#include "resources/names.h"
#include "resources/readers/text.h"
#include "resources/scan.h"
#include <dirent.h>
#include <sys/stat.h>

static void read_figures(Findings *findings, const char *path) {
  FILE *text = run_tool(findings->file, "cuobjdump", "--dump-resource-usage", path);
  if (text) read_resource_text(findings, text);
  tool_succeeded(text);
}

static void read_instructions(Findings *findings, const char *path, int first) {
  FILE *lines =
      run_tool(findings->file, "nvdisasm", "--print-code", "--print-line-info-inline", path);
  FILE *live =
      run_tool(findings->file, "nvdisasm", "--print-code", "--life-range-mode", "count", path);
  Listing listing = start_listing(findings);
  if (lines && live) read_nvidia_listing(&listing, lines, live);
  finish_listing(&listing, first);
  tool_succeeded(lines);
  tool_succeeded(live);
}

void read_cubin(Findings *findings, const char *path, const char *arch) {
  int first = findings->usages.count;
  bool is_wanted = false;
  read_figures(findings, path);
  for (int n = first; n < findings->usages.count; n++) {
    copy_arch(findings->usages.items[n]->arch, arch);
    is_wanted |= name_matches(findings->pattern, findings->usages.items[n]->symbol);
  }
  if (findings->sites && is_wanted) read_instructions(findings, path, first);
}

static int is_cubin(const struct dirent *entry) { return strstr(entry->d_name, ".cubin") != NULL; }

// cuobjdump names what it extracts NAME.sm_90.cubin.
void read_nvidia_container(Findings *findings, const char *path) {
  if (!findings->sites) {
    read_figures(findings, path);
    return;
  }
  char *folder = new_scratch_path();
  mkdir(folder, S_IRWXU);
  const char *words[] = {"cuobjdump", "--extract-elf", "all", path, NULL};
  struct dirent **cubins = NULL;
  int count = 0;
  if (tool_succeeded(run_tool_with((ToolCall){.subject = findings->file, .folder = folder}, words)))
    count = scandir(folder, &cubins, is_cubin, alphasort);
  for (int n = 0; n < count; n++) {
    char *cubin = new_text("%s/%s", folder, cubins[n]->d_name);
    const char *arch = "";
    for (const char *at = cubins[n]->d_name; (at = strstr(at, ".sm_")); at++) arch = at + 1;
    if (!failure.code) read_cubin(findings, cubin, arch);
    free(cubin);
    free(cubins[n]);
  }
  free(cubins);
  free(folder);
}
