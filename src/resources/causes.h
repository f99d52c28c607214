// Why a kernel spills or uses scratch, and what to change.
#pragma once

#include "resources/findings.h"

typedef struct {
  const char *cause; // as docs/spills.md names it; NULL if all is well or the input cannot tell
  char *advice;      // to be freed; NULL if all is well
} Diagnosis;

Diagnosis diagnose(const Usage *usage);
