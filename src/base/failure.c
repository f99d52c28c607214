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

Failure take_failure(void) {
  Failure taken = failure;
  failure.code = 0;
  return taken;
}

int exit_code(void) { return failure.code == DOES_NOT_FIT ? MACHINE_FAILED : failure.code; }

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

void *reallocate(void *memory, size_t bytes) {
  void *moved = realloc(memory, bytes);
  if (!moved) abandon("out of memory");
  return moved;
}

void *append_item(void **items, int *count, size_t size) {
  if ((*count & (*count - 1)) == 0) *items = reallocate(*items, size * (*count ? 2L * *count : 1));
  return (char *)*items + size * (*count)++;
}
