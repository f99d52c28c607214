// One call of one of SW4's routines, and what the adapter does with it.
#pragma once

#include "library/request.h"

typedef enum {
  CURVILINEAR_ROUTINE,
  CURVILINEAR_WINDOW_ROUTINE,
  CARTESIAN_ROUTINE,
  STRETCHED_ROUTINE,
  CARTESIAN_WINDOW_ROUTINE,
  ROUTINES
} Routine;

typedef struct {
  Routine routine;
  Request request;
  bool is_ours;   // whether the request means just what SW4's routine would do
  int lu_planes;  // that SW4's array holds
  double *own_lu; // where SW4's routine is to write, if it is to run
} Call;

// The adapter's part comes before SW4's routine, which runs only if this gives true, and after it.
bool sw4ck_begin_call(Call *call);
void sw4ck_end_call(const Call *call);

// Memory that the calling thread keeps from call to call, and that grows when it must.
typedef enum { KERNEL_SPACE, ONES, COPY_OF_LU, KEPT_SPACES } KeptSpace;
double *sw4ck_kept_space(KeptSpace space, size_t bytes);
