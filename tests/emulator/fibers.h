// What the parts of the emulator share.
#pragma once

#include <cstdlib>
#include <hip/hip_runtime.h>

void require(bool condition, const char *otherwise);

// For a thread that waits for another, outside a barrier.
void let_others_run();

// For what may end such a wait. If nothing does for some rounds, the block is stuck.
void note_progress();

// Once a block's threads have all ended.
void require_no_tma_under_way();

inline long setting(const char *variable, long otherwise) {
  const char *value = getenv(variable);
  return value ? strtol(value, nullptr, 10) : otherwise;
}
