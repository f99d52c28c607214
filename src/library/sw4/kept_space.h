// Memory that the calling thread keeps from call to call, and that grows when it must.
#pragma once

#include "base/portable.h"
#include <stddef.h>

typedef enum {
  KERNEL_SPACE, // the CPU's work space, or the GPU's tables
  ONES,
  COPY_OF_RESULT,
  FIRST_VIEW, // these two are on the host, and the others beside SW4's arrays
  SECOND_VIEW,
  KEPT_SPACES
} KeptSpace;

C_LINKAGE double *sw4ck_kept_space(KeptSpace space, size_t bytes);

// At least so many, beside SW4's arrays.
C_LINKAGE const double *sw4ck_ones(size_t count);

// Values of SW4's, where the host can read them until the view is used again.
C_LINKAGE const double *sw4ck_view(KeptSpace view, const double *values, size_t count);
