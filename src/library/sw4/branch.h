// What differs between the adapters for SW4's two branches, besides the arguments of three
// routines. The master branch has its arrays on the host; the GPU branch, on the device and its
// default stream.
#pragma once

#include "library/request.h"

typedef struct {
  bool is_on_gpu;
  const char *name;         // as messages call it
  const char *package;      // of pkg-config
  const char *other_branch; // what a program is that has the windows and not the operators
} Branch;
C_LINKAGE const Branch sw4ck_branch;

// Before the first call. It may print that the adapter is active.
C_LINKAGE void sw4ck_start_branch(bool prints);

// Memory where SW4's arrays are, or NULL. `bytes` is a multiple of its alignment.
enum { ALIGNMENT_BYTES = 64 };
C_LINKAGE void *sw4ck_allocate_beside_arrays(size_t bytes);
C_LINKAGE void sw4ck_free_beside_arrays(void *memory);

// These come after the work that is queued, and give whether they succeeded.
C_LINKAGE bool sw4ck_copy(void *to, const void *from, size_t bytes); // complete when it returns
C_LINKAGE bool sw4ck_await_queue(void);

// Says where the request's kernels run, and how they get its tables.
C_LINKAGE sw4ck_status sw4ck_place_request(Request *request);
