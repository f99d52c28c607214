#include "base/failure.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Failure failure;
void (*end_other_ranks)(int code);

bool fail(int code, const char *format, ...) {
  if (failure.code) return false;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure.message, sizeof failure.message, format, arguments);
  va_end(arguments);
  failure.code = code;
  return false;
}

void abandon(const char *message) {
  fprintf(stderr, "sw4ck: %s\n", message);
  if (end_other_ranks) end_other_ranks(MACHINE_FAILED);
  exit(MACHINE_FAILED);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) abandon("out of memory");
  return memory;
}
