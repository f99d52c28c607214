// The first failure of this process. Work goes on, harmlessly, until the ranks next call agree(),
// so a rank that fails never leaves the others waiting.
#pragma once

#include "base/portable.h"
#include <stddef.h>

// The first three are exit codes. A job too large for the machine ends as MACHINE_FAILED.
enum { CHECK_FAILED = 1, BAD_INPUT = 2, MACHINE_FAILED = 3, DOES_NOT_FIT = 4 };

typedef struct {
  int code; // 0 while all is well
  char message[4096];
} Failure;

C_LINKAGE Failure failure;

// Records a failure unless there is one already. Returns false.
C_LINKAGE bool fail(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Gives the failure and forgets it, for work that goes on after one.
C_LINKAGE Failure take_failure(void);

C_LINKAGE int exit_code(void);

// Prints the message and ends the whole job, for when not even agree() can be reached.
C_LINKAGE void abandon(const char *message) __attribute__((noreturn));
C_LINKAGE void (*end_other_ranks)(int code);

// Zeroed memory for bookkeeping; never NULL.
C_LINKAGE void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
C_LINKAGE void *reallocate(void *memory, size_t bytes) __attribute__((returns_nonnull));

// The new last item of a list {items, count}, which starts as zeros and doubles its room when full.
#define APPEND(list)                                                                               \
  (*(typeof((list)->items))append_item((void **)&(list)->items, &(list)->count,                    \
                                       sizeof *(list)->items))
C_LINKAGE void *append_item(void **items, int *count, size_t size) __attribute__((returns_nonnull));
