// The three routines for the elastic operator that both of SW4's branches have alike. Each
// describes its call, and has SW4's own routine to fall back on.
#include "library/sw4/kept_space.h"
#include "library/sw4/operator_call.h"

// The library takes a window of one plane, on a boundary.
static void set_window(OperatorCall *operation, sw4ck_window *window, int kfirstw, int klastw,
                       int nk) {
  window->side = kfirstw == 1 ? SW4CK_TOP : SW4CK_BOTTOM;
  operation->request.window = window;
  operation->lu_planes = 1;
  operation->call.is_ours &=
      kfirstw == klastw && (kfirstw == 1 || kfirstw == nk) && nk >= CLOSURE_REACH;
}

WRAPPED(curvilinear_window, CURVILINEAR_WINDOW_SYMBOL, BOUNDS_PARAMETERS, int kfirstw, int klastw,
        double *u, double *mu, double *lambda, double *met, double *jac, double *lu,
        CURVILINEAR_TAIL) {
  OperatorArguments a = OPERATOR_ARGUMENTS(acof_no_gp, ghcof_no_gp, u, mu, lambda);
  a.onesided = (const int[]){0, 0, 0, 0, 1, 1}; // as this routine takes them, whatever it is told
  sw4ck_window window = {.u_first_k = kfirst, .u_last_k = klast};
  OperatorCall operation = sw4ck_curvilinear_call(CURVILINEAR_WINDOW_ROUTINE, &a, met, jac);
  set_window(&operation, &window, kfirstw, klastw, nk);
  if (sw4ck_serve_operator(&operation))
    own_curvilinear_window(BOUNDS_ARGUMENTS, kfirstw, klastw, u, mu, lambda, met, jac,
                           operation.call.own_result, CURVILINEAR_TAIL_ARGUMENTS);
  sw4ck_end_call(&operation.call);
}

WRAPPED(cartesian, CARTESIAN_SYMBOL, CARTESIAN_HEAD, double *u, double *mu, double *lambda,
        double h, char op) {
  int longest = 1;
  for (int d = 0; d < 3; d++) longest = max_int(longest, points_along(STORED, d));
  const double *strx = sw4ck_ones(longest), *stry = strx;
  OperatorArguments a = OPERATOR_ARGUMENTS(acof, ghcof, u, mu, lambda);
  OperatorCall operation = sw4ck_cartesian_call(CARTESIAN_ROUTINE, &a, h, strx);
  operation.call.waits = true;
  if (sw4ck_serve_operator(&operation))
    own_cartesian(CARTESIAN_HEAD_ARGUMENTS, u, mu, lambda, h, op);
  sw4ck_end_call(&operation.call);
}

WRAPPED(cartesian_window, CARTESIAN_WINDOW_SYMBOL, CARTESIAN_HEAD, double *u, double *mu,
        double *lambda, double h, double *strx, double *stry, double *strz, char op, int kfirstu,
        int klastu, int kfirstw, int klastw) {
  OperatorArguments a = OPERATOR_ARGUMENTS(acof, ghcof, u, mu, lambda);
  sw4ck_window window = {.u_first_k = kfirstu, .u_last_k = klastu};
  OperatorCall operation = sw4ck_cartesian_call(CARTESIAN_WINDOW_ROUTINE, &a, h, strz);
  set_window(&operation, &window, kfirstw, klastw, nk);
  if (sw4ck_serve_operator(&operation))
    own_cartesian_window(CARTESIAN_HEAD_ARGUMENTS, u, mu, lambda, h, strx, stry, strz, op, kfirstu,
                         klastu, kfirstw, klastw);
  sw4ck_end_call(&operation.call);
}
