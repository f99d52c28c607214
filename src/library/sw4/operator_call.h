// A call of one of SW4's routines for the elastic operator, as a request to the library.
#pragma once

#include "library/request.h"
#include "library/sw4/call.h"
#include "library/sw4/wrapping.h"

typedef struct {
  Call call;
  Request request;
  int lu_planes; // that SW4's array holds
} OperatorCall;

// SW4's arguments, by their meaning. Arrays start at their first stored point.
typedef struct {
  sw4ck_bounds stored;
  int nk; // the last plane of the grid, which starts at 1
  char op;
  const int *onesided;
  sw4ck_closure top, bottom;
  const double *u, *mu, *lambda, *strx, *stry;
  double *lu;
} OperatorArguments;

OperatorCall sw4ck_curvilinear_call(Routine routine, const OperatorArguments *a,
                                    const double *metric, const double *jacobian);
OperatorCall sw4ck_cartesian_call(Routine routine, const OperatorArguments *a, double h,
                                  const double *strz);

// For the routines, whose parameters have SW4's names. The arguments are u, mu and lambda.
#define OPERATOR_ARGUMENTS(bottom_acof, bottom_ghcof, ...)                                         \
  {STORED,      nk,   op,   onesided, {acof, bope, ghcof}, {bottom_acof, bope, bottom_ghcof},      \
   __VA_ARGS__, strx, stry, lu}
#define CURVILINEAR_TAIL                                                                           \
  int *onesided, double *acof, double *bope, double *ghcof, double *acof_no_gp,                    \
      double *ghcof_no_gp, double *strx, double *stry, int nk, char op
#define CURVILINEAR_TAIL_ARGUMENTS                                                                 \
  onesided, acof, bope, ghcof, acof_no_gp, ghcof_no_gp, strx, stry, nk, op
#define CARTESIAN_HEAD                                                                             \
  BOUNDS_PARAMETERS, int nk, int *onesided, double *acof, double *bope, double *ghcof, double *lu
#define CARTESIAN_HEAD_ARGUMENTS                                                                   \
  BOUNDS_ARGUMENTS, nk, onesided, acof, bope, ghcof, operation.call.own_result

// Each branch has its own: what SW4's routine does to lu before it assigns.
C_LINKAGE void sw4ck_clear_lu(const OperatorCall *operation);

// Does the work if the call is ours. Gives whether SW4's routine must run too.
bool sw4ck_serve_operator(OperatorCall *operation);
