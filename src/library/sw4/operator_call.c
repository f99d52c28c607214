#include "library/sw4/operator_call.h"
#include "library/sw4/wrapping.h"
#include <math.h>
#include <string.h>

static double *kernel_space(size_t bytes) { return sw4ck_kept_space(KERNEL_SPACE, bytes); }

// Where it assigns, SW4 zeroes all of lu first. Only the points that are not computed show that.
static void zero_the_rest(const OperatorCall *operation) {
  const sw4ck_problem *p = &operation->request.problem;
  size_t row = points_along(p->stored, 0), plane = row * points_along(p->stored, 1),
         halo = REACH * (row + 1);
#pragma omp parallel for schedule(static)
  for (int n = 0; n < 3 * operation->lu_planes; n++) {
    double *values = p->lu + n * plane;
    int k = p->stored.first[2] + n % operation->lu_planes;
    if (!operation->request.window && (k < p->computed.first[2] || k > p->computed.last[2])) {
      memset(values, 0, plane * sizeof *values);
      continue;
    }
    memset(values, 0, halo * sizeof *values);
    for (size_t end = halo + row - REACH; end < plane - halo; end += row)
      memset(values + end - REACH, 0, sizeof *values * 2 * REACH);
    memset(values + plane - halo, 0, halo * sizeof *values);
  }
}

// The stretching is left out, since SW4's is at most 1.
static double bound_terms(const Request *r) {
  const sw4ck_problem *p = &r->problem;
  size_t plane = (size_t)points_along(p->stored, 0) * points_along(p->stored, 1);
  size_t points = plane * points_along(p->stored, 2);
  size_t u_points = r->window ? plane * (r->window->u_last_k - r->window->u_first_k + 1) : points;
  double stiffness = sw4ck_largest(p->lambda, points) + 2 * sw4ck_largest(p->mu, points);
  double scale = r->geometry == CARTESIAN ? 1 / (r->spacing * r->spacing) : 0;
  for (size_t n = 0; n < points && r->geometry == CURVILINEAR; n++) {
    double metric = 0;
    for (int c = 0; c < 4; c++) metric += fabs(p->metric[n + c * points]);
    if (p->jacobian[n] != 0) scale = larger(metric * metric / fabs(p->jacobian[n]), scale);
  }
  return stiffness * scale * sw4ck_largest(p->u, 3 * u_points);
}

bool sw4ck_serve_operator(OperatorCall *operation) {
  Call *call = &operation->call;
  Request *request = &operation->request;
  sw4ck_bounds stored = request->problem.stored;
  call->is_ours = call->is_ours && sw4ck_check_request(request) == SW4CK_OK;
  call->result = request->problem.lu;
  call->values =
      (size_t)3 * operation->lu_planes * points_along(stored, 1) * points_along(stored, 0);
  bool needs_own = sw4ck_begin_call(call);
  if (!call->is_ours) return needs_own;
  if (sw4ck_is_checking()) call->terms = bound_terms(request);
  request->work_space = kernel_space;
  sw4ck_status status = sw4ck_serve_checked_request(request);
  if (status != SW4CK_OK) sw4ck_stop_run(call, status);
  if (request->problem.update == SW4CK_ASSIGN) zero_the_rest(operation);
  return needs_own;
}
