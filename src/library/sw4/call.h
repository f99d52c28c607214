// One call of one of SW4's routines: whether the adapter takes it, and its check against SW4's own.
#pragma once

#include "sw4ck.h"
#include <stddef.h>

typedef enum {
  CURVILINEAR_ROUTINE,
  CURVILINEAR_WINDOW_ROUTINE,
  CARTESIAN_ROUTINE,
  STRETCHED_ROUTINE,
  CARTESIAN_WINDOW_ROUTINE,
  CURVILINEAR_DAMPING_ROUTINE,
  CARTESIAN_DAMPING_ROUTINE,
  CURVILINEAR_DAMPING_6_ROUTINE,
  CARTESIAN_DAMPING_6_ROUTINE,
  PREDICTOR_ROUTINE,
  CORRECTOR_ROUTINE,
  ACCELERATION_ROUTINE,
  MEMORY_PREDICTOR_ROUTINE,
  MEMORY_CORRECTOR_ROUTINE,
  MEMORY_ACCELERATION_ROUTINE,
  ROUTINES
} Routine;

typedef struct {
  Routine routine;
  bool is_ours;       // whether the kernels can do just what SW4's routine would
  bool waits;         // on a GPU, SW4's routine has finished its work when it returns
  double *result;     // the array that the routine writes
  size_t values;      // in that array
  double *own_result; // where SW4's routine is to write, if it is to run
  double terms;       // if calls are checked, a bound on those whose sum is a result
} Call;

// Whether SW4CK_CHECK asks for SW4's own routine beside every call.
bool sw4ck_is_checking(void);

// The largest size among these values of SW4's.
double sw4ck_largest(const double *values, size_t count);

// Comes before the kernels' work. Gives whether SW4's routine must run after that.
bool sw4ck_begin_call(Call *call);
void sw4ck_end_call(const Call *call);

// Stops the run unless the status is SW4CK_OK.
void sw4ck_require(const Call *call, sw4ck_status status);
