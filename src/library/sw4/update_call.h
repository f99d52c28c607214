// A call of one of SW4's pointwise routines.
#pragma once

#include "library/sw4/call.h"
#include "stencil/linear_update.h"

// Does the work if the call is ours. Gives whether SW4's routine must run too.
bool sw4ck_serve_update(Call *call, sw4ck_bounds stored, LinearUpdate update);

static inline LinearUpdate acceleration(double *result, const double *next, const double *now,
                                        const double *previous, double over_dt2) {
  return (LinearUpdate){
      .result = result, .scale = over_dt2, .terms = {{1, next}, {-2, now}, {1, previous}}};
}
