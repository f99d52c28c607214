#include "library/sw4/operator_call.h"
#include "library/sw4/branch.h"
#include "library/sw4/kept_space.h"
#include <math.h>

// SW4's `onesided` has an entry for each of the six sides.
enum { TOP_ENTRY = 4, BOTTOM_ENTRY = 5 };

// Closed sides end on planes 1 and nk.
static OperatorCall describe(Routine routine, const OperatorArguments *a) {
  sw4ck_problem p = {.stored = a->stored,
                     .u = a->u,
                     .mu = a->mu,
                     .lambda = a->lambda,
                     .stretch_x = a->strx,
                     .stretch_y = a->stry,
                     .lu = a->lu,
                     .top = a->onesided[TOP_ENTRY] == 1 ? &a->top : NULL,
                     .bottom = a->onesided[BOTTOM_ENTRY] == 1 ? &a->bottom : NULL};
  for (int d = 0; d < 3; d++) {
    p.computed.first[d] = d == 2 && p.top ? 1 : p.stored.first[d] + REACH;
    p.computed.last[d] = d == 2 && p.bottom ? a->nk : p.stored.last[d] - REACH;
  }
  p.update = a->op == '=' ? SW4CK_ASSIGN : a->op == '+' ? SW4CK_ADD : SW4CK_SUBTRACT;
  return (OperatorCall){
      .call = {.routine = routine, .is_ours = a->op == '=' || a->op == '+' || a->op == '-'},
      .request.problem = p,
      .lu_planes = points_along(p.stored, 2)};
}

OperatorCall sw4ck_curvilinear_call(Routine routine, const OperatorArguments *a,
                                    const double *metric, const double *jacobian) {
  OperatorCall operation = describe(routine, a);
  operation.request.problem.metric = metric;
  operation.request.problem.jacobian = jacobian;
  return operation;
}

OperatorCall sw4ck_cartesian_call(Routine routine, const OperatorArguments *a, double h,
                                  const double *strz) {
  OperatorCall operation = describe(routine, a);
  operation.request.geometry = CARTESIAN;
  operation.request.spacing = h;
  operation.request.stretch_z = strz;
  return operation;
}

// The stretching is left out, since SW4's is at most 1.
static double bound_terms(const Request *r) {
  const sw4ck_problem *p = &r->problem;
  size_t plane = (size_t)points_along(p->stored, 0) * points_along(p->stored, 1);
  size_t points = plane * points_along(p->stored, 2);
  size_t u_points = r->window ? plane * (r->window->u_last_k - r->window->u_first_k + 1) : points;
  double stiffness = sw4ck_largest(p->lambda, points) + 2 * sw4ck_largest(p->mu, points);
  double scale = r->geometry == CARTESIAN ? 1 / (r->spacing * r->spacing) : 0;
  if (r->geometry == CURVILINEAR) {
    const double *metric = sw4ck_view(FIRST_VIEW, p->metric, 4 * points);
    const double *jacobian = sw4ck_view(SECOND_VIEW, p->jacobian, points);
    for (size_t n = 0; n < points; n++) {
      double size = 0;
      for (int c = 0; c < 4; c++) size += fabs(metric[n + c * points]);
      if (jacobian[n] != 0) scale = larger(size * size / fabs(jacobian[n]), scale);
    }
  }
  return stiffness * scale * sw4ck_largest(p->u, 3 * u_points);
}

// The kernels divide by strz. On a GPU the host does not look, and SW4's own is never 0.
static bool has_no_zero(const Request *r) {
  for (int n = 0; n < points_along(r->problem.stored, 2) && !sw4ck_branch.is_on_gpu; n++)
    if (r->stretch_z[n] == 0) return false;
  return true;
}

// Whether strz is known to be 1 on the eight planes that the closure of a side reads.
static bool is_unstretched(const Request *r, int side, const double *ones) {
  const sw4ck_problem *p = &r->problem;
  if (!(side == TOP ? p->top : p->bottom) || r->stretch_z == ones) return true;
  if (sw4ck_branch.is_on_gpu) return false;
  int first = side == TOP ? p->computed.first[2] : p->computed.last[2] - CLOSURE_REACH + 1;
  for (int k = first; k < first + CLOSURE_REACH; k++)
    if (r->stretch_z[k - p->stored.first[2]] != 1) return false;
  return true;
}

// SW4 leaves strz out of a closure's rows, but not out of the centred rows that read the same
// planes. A closure that may be stretched is therefore computed apart, with ones.
static sw4ck_status serve_cartesian(Request r) {
  const double *ones = sw4ck_ones(points_along(r.problem.stored, 2));
  if (r.window) r.stretch_z = ones;
  sw4ck_problem *rest = &r.problem;
  for (int side = TOP; side <= BOTTOM; side++) {
    if (is_unstretched(&r, side, ones)) continue;
    Request closure = r;
    closure.stretch_z = ones;
    if (side == TOP) {
      closure.problem.computed.last[2] = rest->computed.first[2] + CLOSURE_PLANES - 1;
      rest->computed.first[2] += CLOSURE_PLANES;
      closure.problem.bottom = rest->top = NULL;
    } else {
      closure.problem.computed.first[2] = rest->computed.last[2] - CLOSURE_PLANES + 1;
      rest->computed.last[2] -= CLOSURE_PLANES;
      closure.problem.top = rest->bottom = NULL;
    }
    sw4ck_status status = sw4ck_serve_checked_request(&closure);
    if (status != SW4CK_OK) return status;
  }
  return rest->computed.first[2] > rest->computed.last[2] ? SW4CK_OK
                                                          : sw4ck_serve_checked_request(&r);
}

bool sw4ck_serve_operator(OperatorCall *operation) {
  Call *call = &operation->call;
  Request *request = &operation->request;
  sw4ck_bounds stored = request->problem.stored;
  bool is_cartesian = request->geometry == CARTESIAN;
  call->is_ours = call->is_ours && sw4ck_check_request(request) == SW4CK_OK &&
                  (!is_cartesian || has_no_zero(request));
  call->result = request->problem.lu;
  call->values =
      (size_t)3 * operation->lu_planes * points_along(stored, 1) * points_along(stored, 0);
  bool needs_own = sw4ck_begin_call(call);
  if (!call->is_ours) return needs_own;
  if (sw4ck_is_checking()) call->terms = bound_terms(request);
  if (request->problem.update == SW4CK_ASSIGN) sw4ck_clear_lu(operation);
  sw4ck_require(call, sw4ck_place_request(request));
  sw4ck_require(call,
                is_cartesian ? serve_cartesian(*request) : sw4ck_serve_checked_request(request));
  return needs_own;
}
