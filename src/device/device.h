// The one interface through which the program uses a CPU or a GPU. Calls that go wrong record a
// failure, and after one they do nothing.
#pragma once

#include "kernels/registry.h"

typedef struct {
  char name[256], arch[64];
  char id[32]; // the same for two ranks of a node only if they share the device
  char driver[32], runtime[32];
  size_t memory;
  int units, wavefront, shared_bytes, block_threads, unit_threads; // 0 where they do not apply
  bool has_code;
  bool is_simulated;     // its times mean nothing
  bool uses_host_memory; // as MI300A does
} DeviceInfo;

typedef enum { ON_DEVICE, ON_HOST /* pinned, and within the device's reach */ } Placement;

enum { MARKS = 32 };

typedef struct {
  const char *backend;
  bool is_gpu;
  int (*count)(const char **why_none);
  void (*describe)(int index, DeviceInfo *info);
  void (*open)(int index);
  size_t (*free_bytes)(void);
  void *(*allocate)(size_t bytes, Placement placement);
  void (*release)(void *memory, Placement placement);

  // These join a queue that runs in order; on the CPU, at once.
  void (*copy)(void *to, const void *from, size_t bytes);
  void (*launch)(const Stage *stage, Application *application);
  // On a GPU: converts tables that are on the device, and allocates *resident if that is NULL.
  void (*make_resident)(struct ResidentTables **resident, const sw4ck_closure tables[2]);
  void (*stream)(const Operands *op);
  void (*mark)(int mark); // for timing alone: it flushes no cache
  void (*signal)(void);

  void (*wait)(void);
  void (*await_signal)(void); // after which the host and MPI see what was queued before it
  double (*elapsed_ms)(int from_mark, int to_mark); // waits for to_mark
  // Copies at once, beside whatever the queue is running.
  void (*copy_beside)(void *to, const void *from, size_t bytes);

  // Names a phase for a profiler, until the matching call with NULL.
  void (*range)(const char *name);
} Device;

C_LINKAGE const Device cpu_device;
C_LINKAGE const Device *gpu_device(void); // NULL in a build without one

C_LINKAGE const Device *device; // the one in use
