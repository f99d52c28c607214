// SW4's four routines for supergrid damping. They are methods of its class EW, whose members they
// do not need.
#include "kernels/registry.h"
#include "library/sw4/branch.h"
#include "library/sw4/call.h"
#include "library/sw4/wrapping.h"
#include "stencil/damping.h"

// `d` has its fields and profiles from their first stored points. Gives whether SW4's routine must
// run too.
static bool serve(Call *call, sw4ck_bounds stored, Damping d) {
  d.nx = points_along(stored, 0) - 2 * d.reach;
  d.ny = points_along(stored, 1) - 2 * d.reach;
  d.nz = points_along(stored, 2) - 2 * d.reach;
  d.row = points_along(stored, 0);
  d.plane = d.row * points_along(stored, 1);
  d.component = d.plane * points_along(stored, 2);
  Operands rows = {.nx = d.nx, .geometry = d.jacobian ? CURVILINEAR : CARTESIAN};
  const Kernel *kernel =
      sw4ck_default_kernel((Wanted){.operation = DAMP, .on_gpu = sw4ck_branch.is_on_gpu}, &rows);
  call->waits = d.reach == 3; // the GPU branch has sixth order on the host alone
  call->is_ours = kernel && d.nx > 0 && d.ny > 0 && d.nz > 0 && d.coefficient != 0;
  call->result = d.next;
  call->values = 3 * d.component;
  bool needs_own = sw4ck_begin_call(call);
  if (!call->is_ours) return needs_own;

  ptrdiff_t first = d.reach * (1 + d.row + d.plane);
  d.next += first;
  d.u += first;
  d.previous += first;
  d.density += first;
  if (d.jacobian) d.jacobian += first;
  for (DampingProfile *p = d.profiles; p < d.profiles + 3 && p->strength; p++)
    *p = (DampingProfile){p->strength + d.reach, p->stretch + d.reach, p->taper + d.reach};
  if (sw4ck_launch(kernel, &(Application){.damping = &d})) sw4ck_require(call, SW4CK_DEVICE_ERROR);
  return needs_own;
}

#define FIELD_PARAMETERS void *ew, BOUNDS_PARAMETERS, double *up, double *u, double *um, double *rho
#define FIELD_ARGUMENTS ew, BOUNDS_ARGUMENTS, call.own_result, u, um, rho
#define FIELDS .next = up, .u = u, .previous = um, .density = rho, .coefficient = beta

#define CARTESIAN_DAMPING(name, NAME, order)                                                       \
  WRAPPED(name, NAME##_SYMBOL, FIELD_PARAMETERS, double *dcx, double *dcy, double *dcz,            \
          double *strx, double *stry, double *strz, double *cox, double *coy, double *coz,         \
          double beta) {                                                                           \
    Call call = {.routine = NAME##_ROUTINE};                                                       \
    Damping damping = {FIELDS, .reach = (order) / 2,                                               \
                       .profiles = {{dcx, strx, cox}, {dcy, stry, coy}, {dcz, strz, coz}}};        \
    if (serve(&call, STORED, damping))                                                             \
      own_##name(FIELD_ARGUMENTS, dcx, dcy, dcz, strx, stry, strz, cox, coy, coz, beta);           \
    sw4ck_end_call(&call);                                                                         \
  }

#define CURVILINEAR_DAMPING(name, NAME, order)                                                     \
  WRAPPED(name, NAME##_SYMBOL, FIELD_PARAMETERS, double *dcx, double *dcy, double *strx,           \
          double *stry, double *jac, double *cox, double *coy, double beta) {                      \
    Call call = {.routine = NAME##_ROUTINE};                                                       \
    Damping damping = {FIELDS, .reach = (order) / 2, .jacobian = jac,                              \
                       .profiles = {{dcx, strx, cox}, {dcy, stry, coy}}};                          \
    if (serve(&call, STORED, damping))                                                             \
      own_##name(FIELD_ARGUMENTS, dcx, dcy, strx, stry, jac, cox, coy, beta);                      \
    sw4ck_end_call(&call);                                                                         \
  }

CARTESIAN_DAMPING(cartesian_damping, CARTESIAN_DAMPING, 4)
CARTESIAN_DAMPING(cartesian_damping_6, CARTESIAN_DAMPING_6, 6)
CURVILINEAR_DAMPING(curvilinear_damping, CURVILINEAR_DAMPING, 4)
CURVILINEAR_DAMPING(curvilinear_damping_6, CURVILINEAR_DAMPING_6, 6)
