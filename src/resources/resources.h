// Registers, spills and occupancy of kernels: this binary's own, or any compiler output's.
#pragma once

#include "kernels/registry.h"
#include <jansson.h>

// Each gives new rows.
json_t *built_resources(void);
json_t *resources_in(const char *compiler_output);

// The row of one of this binary's kernels, for a device's architecture; JSON null if there is none.
json_t *own_resources_as_json(const char *kernel, const char *arch);

bool spills(const json_t *row);

// Whether a stage of the kernel spills, or leaves SIMDs without a wavefront.
bool is_starved(const Kernel *kernel, const char *arch);
