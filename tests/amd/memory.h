// The device's memory. It starts as NaNs, has gaps between allocations, and reuses no address.
#pragma once

#include "instruction.h"

void *allocate_device_memory(size_t bytes);
void release_device_memory(void *memory);

// Whether the bytes lie within one allocation.
bool is_allocated(u64 address, size_t bytes);
