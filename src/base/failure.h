// The first failure of this process. Work goes on, harmlessly, until the ranks next call agree(),
// so a rank that fails never leaves the others waiting.
#pragma once

#include "base/portable.h"
#include <stdbool.h>
#include <stddef.h>

enum { CHECK_FAILED = 1, BAD_INPUT = 2, MACHINE_FAILED = 3 }; // exit codes

typedef struct {
  int code; // 0 while all is well
  char message[4096];
} Failure;

C_LINKAGE Failure failure;

// Records a failure unless there is one already. Returns false.
C_LINKAGE bool fail(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Prints the message and ends the whole job, for when not even agree() can be reached.
C_LINKAGE void abandon(const char *message) __attribute__((noreturn));
C_LINKAGE void (*end_other_ranks)(int code);

// Zeroed memory for bookkeeping; never NULL.
C_LINKAGE void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
