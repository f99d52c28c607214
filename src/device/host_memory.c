#include "device/host_memory.h"
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The number after `label` at the start of a line, or `otherwise`.
static double read_number(const char *folder, const char *name, const char *label,
                          double otherwise) {
  char path[2 * PATH_MAX], line[256];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "r");
  if (!file) return otherwise;
  double number = otherwise;
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, label, strlen(label)) != 0) continue;
    char *end;
    double value = strtod(line + strlen(label), &end);
    if (end > line + strlen(label)) number = value;
    break;
  }
  fclose(file);
  return number;
}

typedef struct {
  const char *prefix, *mount, *limit, *usage, *inactive_cache, *active_cache;
} CgroupVersion;

static const CgroupVersion versions[] = {
    {"::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file ", "active_file "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_inactive_file ", "total_active_file "}};

static double left_in_groups(const char *root, const CgroupVersion *v, const char *group) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s%s%.*s", root, v->mount, (int)strcspn(group, "\n"), group);
  double least = INFINITY;
  for (; strlen(folder) >= strlen(root) + strlen(v->mount); *strrchr(folder, '/') = 0) {
    double cache = read_number(folder, "memory.stat", v->inactive_cache, 0) +
                   read_number(folder, "memory.stat", v->active_cache, 0);
    least = fmin(least, read_number(folder, v->limit, "", INFINITY) -
                            read_number(folder, v->usage, "", 0) + cache);
  }
  return least;
}

size_t free_bytes_under(const char *root) {
  double least = 1024 * read_number(root, "proc/meminfo", "MemAvailable:", INFINITY);
  char line[PATH_MAX];
  snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
  FILE *file = fopen(line, "r");
  while (file && fgets(line, sizeof line, file))
    for (const CgroupVersion *v = versions; v < versions + 2; v++) {
      const char *controllers = strchr(line, ':');
      if (controllers && strncmp(controllers, v->prefix, strlen(v->prefix)) == 0)
        least = fmin(least, left_in_groups(root, v, controllers + strlen(v->prefix)));
    }
  if (file) fclose(file);
  return (size_t)fmin(fmax(least, 0), (double)(SIZE_MAX / 2));
}

size_t host_free_bytes(void) { return free_bytes_under(""); }
