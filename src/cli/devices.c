#include "cli/commands.h"

#include "base/json.h"
#include "device/device.h"
#include "report/table.h"

static json_t *positive(int value) { return value > 0 ? json_integer(value) : json_null(); }

json_t *devices_command(const Options *options) {
  (void)options;
  json_t *report = new_report(), *rows = json_array(), *notes = json_array();
  const Device *backends[] = {&cpu_device, gpu_device()};
  if (!backends[1])
    json_array_append_new(notes,
                          json_string("no GPU: this build has neither ENABLE_HIP nor ENABLE_CUDA"));
  for (int b = 0; b < 2 && backends[b]; b++) {
    const char *why = "";
    int count = backends[b]->count(&why);
    if (count == 0)
      json_array_append_new(notes, json_sprintf("no %s device: %s", backends[b]->backend, why));
    for (int index = 0; index < count; index++) {
      DeviceInfo d;
      backends[b]->describe(index, &d);
      json_array_append_new(
          rows, json_pack("{ss si ss ss sf so so so so so sb}", "backend", backends[b]->backend,
                          "index", index, "name", d.name, "arch", d.arch, "memory_gb",
                          (double)d.memory / 1e9, "compute_units", positive(d.units), "wavefront",
                          positive(d.wavefront), "shared_bytes", positive(d.shared_bytes),
                          "threads_per_block", positive(d.block_threads), "threads_per_unit",
                          positive(d.unit_threads), "has_code", d.has_code));
    }
  }
  put(report, "devices", rows);
  put(report, "notes", notes);
  return report;
}

void print_devices(FILE *file, const json_t *report) {
  static const Column columns[] = {{"backend", "backend", 0},
                                   {"index", "index", 0},
                                   {"name", "name", 0},
                                   {"arch", "arch", 0},
                                   {"memory_gb", "GB", 1},
                                   {"compute_units", "units", 0},
                                   {"wavefront", "width", 0},
                                   {"shared_bytes", "shared B", 0},
                                   {"threads_per_block", "threads/block", 0},
                                   {"threads_per_unit", "threads/unit", 0},
                                   {"has_code", "code", 0},
                                   {0}};
  print_table(file, json_object_get(report, "devices"), columns);
}
