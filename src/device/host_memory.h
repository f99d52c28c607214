#pragma once

#include <stddef.h>

// What this process can take without swapping or being killed: the least that the machine and
// each control group above the process have left.
size_t host_free_bytes(void);

// The same, with /proc and /sys looked for under `root`.
size_t free_bytes_under(const char *root);
