// SW4's two routines for supergrid damping of fourth order. They are methods of its class EW.
#include "kernels/registry.h"
#include "library/sw4/call.h"
#include "library/sw4/wrapping.h"
#include "stencil/damping.h"

static DampingProfile profile(const double *strength, const double *stretch, const double *taper) {
  return (DampingProfile){strength + REACH, stretch + REACH, taper + REACH};
}

// `d` has its fields from their first stored points. Gives whether SW4's routine must run too.
static bool serve(Call *call, sw4ck_bounds stored, Damping d) {
  d.nx = points_along(stored, 0) - 2 * REACH;
  d.ny = points_along(stored, 1) - 2 * REACH;
  d.nz = points_along(stored, 2) - 2 * REACH;
  d.row = points_along(stored, 0);
  d.plane = d.row * points_along(stored, 1);
  d.component = d.plane * points_along(stored, 2);
  Operands rows = {.nx = d.nx, .geometry = d.jacobian ? CURVILINEAR : CARTESIAN};
  const Kernel *kernel = sw4ck_default_kernel((Wanted){.operation = DAMP}, &rows);
  call->is_ours = kernel && d.ny > 0 && d.nz > 0 && d.coefficient != 0;
  call->result = d.next;
  call->values = 3 * d.component;
  bool needs_own = sw4ck_begin_call(call);
  if (!call->is_ours) return needs_own;

  ptrdiff_t first = REACH * (1 + d.row + d.plane);
  d.next += first;
  d.u += first;
  d.previous += first;
  d.density += first;
  if (d.jacobian) d.jacobian += first;
  sw4ck_launch(kernel, &(Application){.damping = &d});
  return needs_own;
}

#define FIELD_PARAMETERS void *ew, BOUNDS_PARAMETERS, double *up, double *u, double *um, double *rho
#define FIELD_ARGUMENTS ew, BOUNDS_ARGUMENTS, call.own_result, u, um, rho
#define FIELDS .next = up, .u = u, .previous = um, .density = rho, .coefficient = beta

WRAPPED(cartesian_damping, CARTESIAN_DAMPING_SYMBOL, FIELD_PARAMETERS, double *dcx, double *dcy,
        double *dcz, double *strx, double *stry, double *strz, double *cox, double *coy,
        double *coz, double beta) {
  Call call = {.routine = CARTESIAN_DAMPING_ROUTINE};
  Damping damping = {FIELDS, .profiles = {profile(dcx, strx, cox), profile(dcy, stry, coy),
                                          profile(dcz, strz, coz)}};
  if (serve(&call, STORED, damping))
    own_cartesian_damping(FIELD_ARGUMENTS, dcx, dcy, dcz, strx, stry, strz, cox, coy, coz, beta);
  sw4ck_end_call(&call);
}

WRAPPED(curvilinear_damping, CURVILINEAR_DAMPING_SYMBOL, FIELD_PARAMETERS, double *dcx, double *dcy,
        double *strx, double *stry, double *jac, double *cox, double *coy, double beta) {
  Call call = {.routine = CURVILINEAR_DAMPING_ROUTINE};
  Damping damping = {FIELDS, .jacobian = jac,
                     .profiles = {profile(dcx, strx, cox), profile(dcy, stry, coy)}};
  if (serve(&call, STORED, damping))
    own_curvilinear_damping(FIELD_ARGUMENTS, dcx, dcy, strx, stry, jac, cox, coy, beta);
  sw4ck_end_call(&call);
}
