// Which fault is on, and where, for those that have a place. The environment sets both.
#pragma once

extern int fault, fault_at[3];

// Faults outside the kernels' headers; faults.py has the same numbers.
enum { NO_EXCHANGE = 1, HALO_CORNER, HALO_POINT, SHORT_PROBE, IMPORT_ORDER };
