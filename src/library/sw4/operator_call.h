// A call of one of SW4's routines for the elastic operator, as a request to the library.
#pragma once

#include "library/request.h"
#include "library/sw4/call.h"

typedef struct {
  Call call;
  Request request;
  int lu_planes; // that SW4's array holds
} OperatorCall;

// Does the work if the call is ours. Gives whether SW4's routine must run too.
bool sw4ck_serve_operator(OperatorCall *operation);
