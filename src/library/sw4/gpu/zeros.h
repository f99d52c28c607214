// For the C half of the GPU branch's adapter, which does not see the runtime.
#pragma once

#include "base/portable.h"
#include <stddef.h>

// On the default stream. Gives whether it succeeded.
C_LINKAGE bool sw4ck_queue_zeros(double *to, size_t count);
