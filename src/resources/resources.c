#include "resources/resources.h"
#include "base/failure.h"
#include "base/json.h"
#include "device/targets.h"
#include "resources/compiler_output.h"
#include <stdlib.h>
#include <string.h>

// What the GPU compiler printed while it made this binary.
extern const char compiler_log[];

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ runtime's, which has no C header
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

enum { SIMDS = 4 }; // a compute unit, or schedulers a multiprocessor

static const Kernel *own_kernel(const char *name) {
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    for (int n = 0; n < kernel->stage_count && kernel->on_gpu; n++)
      if (strcmp(kernel->stages[n].name, name) == 0) return kernel;
  }
  return NULL;
}

// ptxas does not say. The limits are those of NVIDIA's table of compute capabilities.
static int warps_by_registers(long sm, int registers) {
  int most = sm == 75 ? 8 : sm == 86 || sm == 87 || sm == 89 || sm >= 110 ? 12 : 16;
  return min_int(most, 512 / (ceil_div(max_int(registers, 1), 8) * 8));
}

static int shared_bytes_a_unit(const char *arch) {
  long sm = sm_number(arch);
  if (!sm) return (strcmp(arch, "gfx950") == 0 ? 160 : 64) * 1024;
  return (sm == 75               ? 64
          : sm < 80              ? 96
          : sm == 80 || sm == 87 ? 164
          : sm < 90 || sm >= 120 ? 100
                                 : 228) *
         1024;
}

// A compiler sees neither dynamic shared memory nor that wavefronts come in whole blocks.
static void add_launch(json_t *row, const Kernel *kernel) {
  const char *arch = text_in(row, "arch");
  int shared = (int)number_in(row, "shared_bytes") + kernel->shape.shared_bytes;
  int waves =
      ceil_div(kernel->shape.threads, sm_number(arch) || strncmp(arch, "gfx1", 4) == 0 ? 32 : 64);
  int blocks = (int)number_in(row, "occupancy") * SIMDS / waves;
  if (shared)
    blocks =
        min_int(blocks, shared_bytes_a_unit(arch) / (shared + (sm_number(arch) >= 80 ? 1024 : 0)));
  put(row, "variant", json_string(kernel->variant));
  put(row, "for_study", json_boolean(kernel->is_for_study));
  put(row, "shared_bytes", json_integer(shared));
  put(row, "occupancy", json_real((double)blocks * waves / SIMDS));
}

json_t *resources_in(const char *compiler_output) {
  json_t *rows = json_array(), *row;
  size_t n;
  parse_compiler_output(compiler_output, rows);
  json_array_foreach(rows, n, row) {
    long sm = sm_number(text_in(row, "arch"));
    if (sm)
      put(row, "occupancy", json_integer(warps_by_registers(sm, (int)number_in(row, "registers"))));
    const char *name = text_in(row, "kernel");
    char *readable = strncmp(name, "_Z", 2) == 0 ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    if (readable) put(row, "kernel", json_string(readable));
    free(readable);
  }
  return rows;
}

// The stencil's kernels first, then by architecture and name.
static int in_listing_order(const void *a, const void *b) {
  const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
  int order = !*text_in(first, "variant") - !*text_in(second, "variant");
  if (!order) order = strcmp(text_in(first, "arch"), text_in(second, "arch"));
  return order ? order : strcmp(text_in(first, "kernel"), text_in(second, "kernel"));
}

static json_t *read_built(void) {
  json_t *all = resources_in(compiler_log), *rows = json_array(), *row;
  json_t **kept = allocate(json_array_size(all), sizeof(json_t *));
  size_t n, count = 0;
  json_array_foreach(all, n, row) {
    const Kernel *kernel = own_kernel(text_in(row, "kernel"));
    if (kernel && kernel->shape.reads >= READS_TENSOR && sm_number(text_in(row, "arch")) < 90)
      continue; // never launched
    if (kernel && !isnan(number_in(row, "occupancy") + number_in(row, "shared_bytes")))
      add_launch(row, kernel);
    kept[count++] = row;
  }
  qsort(kept, count, sizeof(json_t *), in_listing_order);
  for (n = 0; n < count; n++) json_array_append(rows, kept[n]);
  free(kept);
  json_decref(all);
  return rows;
}

static json_t *find_resources(const json_t *rows, const char *kernel, const char *arch) {
  json_t *found = NULL, *row;
  size_t n;
  json_array_foreach(rows, n, row) {
    const char *built = text_in(row, "arch");
    bool runs = code_runs_on(built, arch) && sm_number(built) >= sm_number(text_in(found, "arch"));
    if (runs && strcmp(text_in(row, "kernel"), kernel) == 0) found = row;
  }
  return found;
}

bool spills(const json_t *row) {
  return number_in(row, "spills") > 0 || number_in(row, "sgpr_spills") > 0;
}

static json_t *built_rows(void) {
  static json_t *rows;
  if (!rows) rows = read_built();
  return rows;
}

json_t *built_resources(void) { return json_deep_copy(built_rows()); }

json_t *own_resources_as_json(const char *kernel, const char *arch) {
  json_t *row = find_resources(built_rows(), kernel, arch);
  return row ? json_deep_copy(row) : json_null();
}

bool is_starved(const Kernel *kernel, const char *arch) {
  for (int n = 0; n < kernel->stage_count; n++) {
    const json_t *row = find_resources(built_rows(), kernel->stages[n].name, arch);
    if (spills(row) || number_in(row, "scratch_bytes") > 0 || number_in(row, "occupancy") < 1)
      return true;
  }
  return false;
}
