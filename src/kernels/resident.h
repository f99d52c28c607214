// Closure tables that stay in a GPU's memory. Only a GPU build has these.
#pragma once

#include "stencil/operands.h"

// What the caller must allocate on the device.
C_LINKAGE size_t sw4ck_resident_bytes(void);

// Queues the conversion of tables that the device can read; NULL is a side without a closure. Gives
// NULL, or what went wrong.
C_LINKAGE const char *sw4ck_make_resident(struct ResidentTables *resident, const sw4ck_closure *top,
                                          const sw4ck_closure *bottom, void *stream);
