#include "resources/own.h"
#include "base/failure.h"
#include "base/json.h"
#include "device/targets.h"
#include "kernels/registry.h"
#include "resources/names.h"
#include "resources/occupancy.h"
#include "resources/readers/text.h"
#include "resources/rows.h"
#include <stdlib.h>
#include <string.h>

// What the build found: a report of its GPU code.
extern const char embedded_resources[];

static const Kernel *own_kernel(const char *name) {
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    for (int n = 0; n < kernel->stage_count && kernel->on_gpu; n++)
      if (names_function(name, kernel->stages[n].name)) return kernel;
  }
  return NULL;
}

// A compiler sees no dynamic shared memory, and a report keeps no limit on registers.
static json_t *with_its_launch(Usage usage, const Kernel *kernel) {
  usage.stored = NULL;
  usage.figures[SHARED_BYTES] += kernel->shape.shared_bytes;
  usage.figures[BLOCK_THREADS] = kernel->shape.threads;
  if (usage.is_nvidia)
    usage.figures[REGISTER_LIMIT] = registers_for_blocks(&usage, kernel->shape.min_blocks);
  json_t *row = usage_as_json(&usage);
  put(row, "variant", json_string(kernel->variant));
  put(row, "for_study", json_boolean(kernel->is_for_study));
  return row;
}

// The stencil's kernels first, then by architecture and name.
static int in_listing_order(const void *a, const void *b) {
  const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
  int order = !*text_in(first, "variant") - !*text_in(second, "variant");
  if (!order) order = strcmp(text_in(first, "arch"), text_in(second, "arch"));
  return order ? order : strcmp(text_in(first, "kernel"), text_in(second, "kernel"));
}

static json_t *read_built(void) {
  Findings findings = {0};
  FILE *text = fmemopen((void *)embedded_resources, strlen(embedded_resources), "r");
  if (!text) abandon("out of memory");
  read_resource_text(&findings, text);
  fclose(text);
  json_t *rows = json_array(), **kept = allocate(findings.usages.count, sizeof(json_t *));
  size_t count = 0;
  for (int n = 0; n < findings.usages.count; n++) {
    const Usage *usage = findings.usages.items[n];
    const Kernel *kernel = own_kernel(usage->symbol);
    bool is_never_launched =
        kernel && kernel->shape.reads >= READS_TENSOR && sm_number(usage->arch) < 90;
    if (!is_never_launched && is_listed(usage))
      kept[count++] = kernel ? with_its_launch(*usage, kernel) : usage_as_json(usage);
  }
  qsort(kept, count, sizeof(json_t *), in_listing_order);
  for (size_t n = 0; n < count; n++) json_array_append_new(rows, kept[n]);
  free(kept);
  free_findings(&findings);
  return rows;
}

static const json_t *built_rows(void) {
  static json_t *rows;
  if (!rows) rows = read_built();
  return rows;
}

static json_t *find_row(const char *kernel, const char *arch) {
  json_t *found = NULL, *row;
  size_t n;
  json_array_foreach(built_rows(), n, row) {
    const char *built = text_in(row, "arch");
    bool runs = code_runs_on(built, arch) && sm_number(built) >= sm_number(text_in(found, "arch"));
    if (runs && names_function(text_in(row, "kernel"), kernel)) found = row;
  }
  return found;
}

json_t *built_resources(void) { return json_deep_copy(built_rows()); }

json_t *own_resources_as_json(const char *kernel, const char *arch) {
  json_t *row = find_row(kernel, arch);
  return row ? json_deep_copy(row) : json_null();
}
