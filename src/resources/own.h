// The registers, spills and occupancy of this program's own kernels.
#pragma once

#include <jansson.h>

// Gives new rows.
json_t *built_resources(void);

// The row of one kernel, for a device's architecture; JSON null if there is none.
json_t *own_resources_as_json(const char *kernel, const char *arch);
