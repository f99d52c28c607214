// SW4's five routines for the elastic operator. Each describes its call, and has SW4's own routine
// to fall back on.
#include "library/sw4/operator_call.h"
#include "library/sw4/wrapping.h"

// SW4's `onesided` has an entry for each of the six sides.
enum { TOP_ENTRY = 4, BOTTOM_ENTRY = 5 };

// What the routines have in common. Closed sides end on planes 1 and nk.
static OperatorCall describe(Routine routine, sw4ck_bounds stored, int nk, char op,
                             const sw4ck_closure *top, const sw4ck_closure *bottom) {
  sw4ck_problem problem = {.stored = stored, .top = top, .bottom = bottom};
  for (int d = 0; d < 3; d++) {
    problem.computed.first[d] = d == 2 && top ? 1 : stored.first[d] + REACH;
    problem.computed.last[d] = d == 2 && bottom ? nk : stored.last[d] - REACH;
  }
  problem.update = op == '=' ? SW4CK_ASSIGN : op == '+' ? SW4CK_ADD : SW4CK_SUBTRACT;
  return (OperatorCall){
      .call = {.routine = routine, .is_ours = op == '=' || op == '+' || op == '-'},
      .request.problem = problem,
      .lu_planes = points_along(stored, 2)};
}

static void set_fields(OperatorCall *operation, const double *u, const double *mu,
                       const double *lambda, double *lu, const double *strx, const double *stry) {
  sw4ck_problem *p = &operation->request.problem;
  p->u = u;
  p->mu = mu;
  p->lambda = lambda;
  p->lu = lu;
  p->stretch_x = strx;
  p->stretch_y = stry;
}

static void set_metric(OperatorCall *operation, const double *metric, const double *jacobian) {
  operation->request.problem.metric = metric;
  operation->request.problem.jacobian = jacobian;
}

// The library takes a window of one plane, on a boundary.
static void set_window(OperatorCall *operation, sw4ck_window *window, int kfirstw, int klastw,
                       int nk) {
  window->side = kfirstw == 1 ? SW4CK_TOP : SW4CK_BOTTOM;
  operation->request.window = window;
  operation->lu_planes = 1;
  operation->call.is_ours &=
      kfirstw == klastw && (kfirstw == 1 || kfirstw == nk) && nk >= CLOSURE_REACH;
}

// SW4 leaves strz out of a closure's rows, which is the same only where it is 1. And the kernels
// divide by it.
static void set_cartesian(OperatorCall *operation, double h, const double *strz) {
  Request *r = &operation->request;
  const sw4ck_problem *p = &r->problem;
  r->geometry = CARTESIAN;
  r->spacing = h;
  r->stretch_z = strz;
  for (int k = p->stored.first[2]; k <= p->stored.last[2]; k++) {
    int depth = k - p->computed.first[2], height = p->computed.last[2] - k;
    bool in_top = p->top && holds((Span){0, CLOSURE_REACH}, depth) &&
                  (!r->window || r->window->side == SW4CK_TOP);
    bool in_bottom = p->bottom && holds((Span){0, CLOSURE_REACH}, height) &&
                     (!r->window || r->window->side == SW4CK_BOTTOM);
    double factor = strz[k - p->stored.first[2]];
    operation->call.is_ours &= in_top || in_bottom ? factor == 1 : factor != 0;
  }
}

static const double *ones(sw4ck_bounds stored) {
  int count = 1;
  for (int d = 0; d < 3; d++) count = max_int(count, points_along(stored, d));
  double *values = sw4ck_kept_space(ONES, count * sizeof *values);
  for (int n = 0; n < count; n++) values[n] = 1;
  return values;
}

static const sw4ck_closure *if_one_sided(int flag, const sw4ck_closure *tables) {
  return flag == 1 ? tables : NULL;
}

WRAPPED(curvilinear, CURVILINEAR_SYMBOL, BOUNDS_PARAMETERS, double *u, double *mu, double *lambda,
        double *met, double *jac, double *lu, int *onesided, double *acof, double *bope,
        double *ghcof, double *acof_no_gp, double *ghcof_no_gp, double *strx, double *stry, int nk,
        char op) {
  sw4ck_closure top = {acof, bope, ghcof}, bottom = {acof_no_gp, bope, ghcof_no_gp};
  OperatorCall operation =
      describe(CURVILINEAR_ROUTINE, STORED, nk, op, if_one_sided(onesided[TOP_ENTRY], &top),
               if_one_sided(onesided[BOTTOM_ENTRY], &bottom));
  set_fields(&operation, u, mu, lambda, lu, strx, stry);
  set_metric(&operation, met, jac);
  if (sw4ck_serve_operator(&operation))
    own_curvilinear(BOUNDS_ARGUMENTS, u, mu, lambda, met, jac, operation.call.own_result, onesided,
                    acof, bope, ghcof, acof_no_gp, ghcof_no_gp, strx, stry, nk, op);
  sw4ck_end_call(&operation.call);
}

// This one takes both sides to be closed, whatever `onesided` says.
WRAPPED(curvilinear_window, CURVILINEAR_WINDOW_SYMBOL, BOUNDS_PARAMETERS, int kfirstw, int klastw,
        double *u, double *mu, double *lambda, double *met, double *jac, double *lu, int *onesided,
        double *acof, double *bope, double *ghcof, double *acof_no_gp, double *ghcof_no_gp,
        double *strx, double *stry, int nk, char op) {
  sw4ck_closure top = {acof, bope, ghcof}, bottom = {acof_no_gp, bope, ghcof_no_gp};
  sw4ck_window window = {.u_first_k = kfirst, .u_last_k = klast};
  OperatorCall operation = describe(CURVILINEAR_WINDOW_ROUTINE, STORED, nk, op, &top, &bottom);
  set_fields(&operation, u, mu, lambda, lu, strx, stry);
  set_metric(&operation, met, jac);
  set_window(&operation, &window, kfirstw, klastw, nk);
  if (sw4ck_serve_operator(&operation))
    own_curvilinear_window(BOUNDS_ARGUMENTS, kfirstw, klastw, u, mu, lambda, met, jac,
                           operation.call.own_result, onesided, acof, bope, ghcof, acof_no_gp,
                           ghcof_no_gp, strx, stry, nk, op);
  sw4ck_end_call(&operation.call);
}

#define CARTESIAN_PARAMETERS                                                                       \
  BOUNDS_PARAMETERS, int nk, int *onesided, double *acof, double *bope, double *ghcof, double *lu, \
      double *u, double *mu, double *lambda, double h
#define CARTESIAN_ARGUMENTS                                                                        \
  BOUNDS_ARGUMENTS, nk, onesided, acof, bope, ghcof, operation.call.own_result, u, mu, lambda, h

static OperatorCall describe_cartesian(Routine routine, sw4ck_bounds stored, int nk, char op,
                                       const int *onesided, const sw4ck_closure *tables) {
  return describe(routine, stored, nk, op, if_one_sided(onesided[TOP_ENTRY], tables),
                  if_one_sided(onesided[BOTTOM_ENTRY], tables));
}

WRAPPED(cartesian, CARTESIAN_SYMBOL, CARTESIAN_PARAMETERS, char op) {
  sw4ck_closure tables = {acof, bope, ghcof};
  const double *unstretched = ones(STORED);
  OperatorCall operation = describe_cartesian(CARTESIAN_ROUTINE, STORED, nk, op, onesided, &tables);
  set_fields(&operation, u, mu, lambda, lu, unstretched, unstretched);
  set_cartesian(&operation, h, unstretched);
  if (sw4ck_serve_operator(&operation)) own_cartesian(CARTESIAN_ARGUMENTS, op);
  sw4ck_end_call(&operation.call);
}

WRAPPED(stretched, STRETCHED_SYMBOL, CARTESIAN_PARAMETERS, double *strx, double *stry, double *strz,
        char op) {
  sw4ck_closure tables = {acof, bope, ghcof};
  OperatorCall operation = describe_cartesian(STRETCHED_ROUTINE, STORED, nk, op, onesided, &tables);
  set_fields(&operation, u, mu, lambda, lu, strx, stry);
  set_cartesian(&operation, h, strz);
  if (sw4ck_serve_operator(&operation)) own_stretched(CARTESIAN_ARGUMENTS, strx, stry, strz, op);
  sw4ck_end_call(&operation.call);
}

WRAPPED(cartesian_window, CARTESIAN_WINDOW_SYMBOL, CARTESIAN_PARAMETERS, double *strx, double *stry,
        double *strz, char op, int kfirstu, int klastu, int kfirstw, int klastw) {
  sw4ck_closure tables = {acof, bope, ghcof};
  sw4ck_window window = {.u_first_k = kfirstu, .u_last_k = klastu};
  OperatorCall operation =
      describe_cartesian(CARTESIAN_WINDOW_ROUTINE, STORED, nk, op, onesided, &tables);
  set_fields(&operation, u, mu, lambda, lu, strx, stry);
  set_window(&operation, &window, kfirstw, klastw, nk);
  set_cartesian(&operation, h, strz);
  if (sw4ck_serve_operator(&operation))
    own_cartesian_window(CARTESIAN_ARGUMENTS, strx, stry, strz, op, kfirstu, klastu, kfirstw,
                         klastw);
  sw4ck_end_call(&operation.call);
}
