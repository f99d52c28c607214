// The three routines whose arguments are the GPU branch's own. It biases some pointers, so that
// they are indexed by i, j and k from 0, and by a component from 1.
#include "library/sw4/branch.h"
#include "library/sw4/failing.h"
#include "library/sw4/gpu/zeros.h"
#include "library/sw4/operator_call.h"
#include "library/sw4/update_call.h"

// Only the curvilinear window zeroes lu, and it waits for that.
void sw4ck_clear_lu(const OperatorCall *operation) {
  const Call *call = &operation->call;
  if (call->routine == CURVILINEAR_WINDOW_ROUTINE)
    sw4ck_require_device(sw4ck_queue_zeros(call->result, call->values) && sw4ck_await_queue());
}

static ptrdiff_t plane_of(sw4ck_bounds stored) {
  return (ptrdiff_t)points_along(stored, 0) * points_along(stored, 1);
}

static ptrdiff_t points_of(sw4ck_bounds stored) {
  return plane_of(stored) * points_along(stored, 2);
}

static ptrdiff_t bias_of(sw4ck_bounds stored) {
  return stored.first[0] + (ptrdiff_t)points_along(stored, 0) * stored.first[1] +
         plane_of(stored) * stored.first[2];
}

// The kernels take the three components as one array.
static bool are_one_array(sw4ck_bounds stored, const double *u1, const double *u2,
                          const double *u3) {
  return u2 - u1 == points_of(stored) && u3 - u2 == points_of(stored);
}

WRAPPED(curvilinear, CURVILINEAR_SYMBOL, BOUNDS_PARAMETERS, double *u, double *u1, double *u2,
        double *u3, double *mu, double *lambda, double *met, double *jac, double *lu,
        CURVILINEAR_TAIL) {
  ptrdiff_t bias = bias_of(STORED), points = points_of(STORED);
  OperatorArguments a = OPERATOR_ARGUMENTS(acof_no_gp, ghcof_no_gp, u1 + bias, mu, lambda);
  OperatorCall operation =
      sw4ck_curvilinear_call(CURVILINEAR_ROUTINE, &a, met + (bias + points), jac);
  operation.call.is_ours &= are_one_array(STORED, u1, u2, u3) && u1 - u == points;
  if (sw4ck_serve_operator(&operation))
    own_curvilinear(BOUNDS_ARGUMENTS, u, u1, u2, u3, mu, lambda, met, jac,
                    operation.call.own_result, CURVILINEAR_TAIL_ARGUMENTS);
  sw4ck_end_call(&operation.call);
}

WRAPPED(stretched, STRETCHED_SYMBOL, CARTESIAN_HEAD, double *u1, double *u2, double *u3, double *mu,
        double *lambda, double h, double *strx, double *stry, double *strz, char op) {
  ptrdiff_t bias = bias_of(STORED);
  OperatorArguments a = OPERATOR_ARGUMENTS(acof, ghcof, u1 + bias, mu + bias, lambda + bias);
  OperatorCall operation = sw4ck_cartesian_call(STRETCHED_ROUTINE, &a, h, strz);
  operation.call.is_ours &= are_one_array(STORED, u1, u2, u3);
  if (sw4ck_serve_operator(&operation))
    own_stretched(CARTESIAN_HEAD_ARGUMENTS, u1, u2, u3, mu, lambda, h, strx, stry, strz, op);
  sw4ck_end_call(&operation.call);
}

WRAPPED(acceleration, ACCELERATION_SYMBOL, BOUNDS_PARAMETERS, double *up, double *u, double *um,
        double *u2, double dt2i, int rank) {
  Call call = {.routine = ACCELERATION_ROUTINE, .is_ours = true, .waits = true};
  if (sw4ck_serve_update(&call, STORED, acceleration(u2, up, u, um, dt2i)))
    own_acceleration(BOUNDS_ARGUMENTS, up, u, um, call.own_result, dt2i, rank);
  sw4ck_end_call(&call);
}
