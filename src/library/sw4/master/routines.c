// The three routines whose arguments are the master branch's own.
#include "library/sw4/operator_call.h"
#include "library/sw4/update_call.h"

WRAPPED(curvilinear, CURVILINEAR_SYMBOL, BOUNDS_PARAMETERS, double *u, double *mu, double *lambda,
        double *met, double *jac, double *lu, CURVILINEAR_TAIL) {
  OperatorArguments a = OPERATOR_ARGUMENTS(acof_no_gp, ghcof_no_gp, u, mu, lambda);
  OperatorCall operation = sw4ck_curvilinear_call(CURVILINEAR_ROUTINE, &a, met, jac);
  if (sw4ck_serve_operator(&operation))
    own_curvilinear(BOUNDS_ARGUMENTS, u, mu, lambda, met, jac, operation.call.own_result,
                    CURVILINEAR_TAIL_ARGUMENTS);
  sw4ck_end_call(&operation.call);
}

WRAPPED(stretched, STRETCHED_SYMBOL, CARTESIAN_HEAD, double *u, double *mu, double *lambda,
        double h, double *strx, double *stry, double *strz, char op) {
  OperatorArguments a = OPERATOR_ARGUMENTS(acof, ghcof, u, mu, lambda);
  OperatorCall operation = sw4ck_cartesian_call(STRETCHED_ROUTINE, &a, h, strz);
  if (sw4ck_serve_operator(&operation))
    own_stretched(CARTESIAN_HEAD_ARGUMENTS, u, mu, lambda, h, strx, stry, strz, op);
  sw4ck_end_call(&operation.call);
}

WRAPPED(acceleration, ACCELERATION_SYMBOL, BOUNDS_PARAMETERS, double *up, double *u, double *um,
        double *u2, double dt2i) {
  Call call = {.routine = ACCELERATION_ROUTINE, .is_ours = true};
  if (sw4ck_serve_update(&call, STORED, acceleration(u2, up, u, um, dt2i)))
    own_acceleration(BOUNDS_ARGUMENTS, up, u, um, call.own_result, dt2i);
  sw4ck_end_call(&call);
}
