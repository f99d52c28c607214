// SW4's routines return nothing, so an error stops the run.
#pragma once

#include "sw4ck.h"
#include <stdio.h>
#include <stdlib.h>

static inline void sw4ck_stop_run(const char *place, sw4ck_status status) {
  fprintf(stderr, "sw4ck: %s: %s\n", place, sw4ck_status_text(status));
  exit(EXIT_FAILURE);
}

static inline void sw4ck_require_device(bool succeeded) {
  if (!succeeded) sw4ck_stop_run("the adapter for SW4", SW4CK_DEVICE_ERROR);
}
