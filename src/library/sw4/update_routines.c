// The pointwise routines of a time step that both of SW4's branches have alike. docs/sw4.md has
// their formulas.
#include "kernels/registry.h"
#include "library/sw4/branch.h"
#include "library/sw4/update_call.h"
#include "library/sw4/wrapping.h"
#include <math.h>

// The value of `domain` for all stored points; the others name planes at a boundary.
enum { WHOLE_DOMAIN = 0 };

bool sw4ck_serve_update(Call *call, sw4ck_bounds stored, LinearUpdate c) {
  c.points = 1;
  for (int d = 0; d < 3; d++) c.points *= max_int(points_along(stored, d), 0);
  Operands points = {.nx = c.points < MAX_EXTENT ? (int)c.points : MAX_EXTENT};
  const Kernel *kernel = sw4ck_default_kernel(
      (Wanted){.operation = UPDATE, .on_gpu = sw4ck_branch.is_on_gpu}, &points);
  call->is_ours = call->is_ours && kernel && c.points > 0;
  call->result = c.result;
  call->values = 3 * c.points;
  bool needs_own = sw4ck_begin_call(call);
  for (const Term *t = c.terms; sw4ck_is_checking() && t < c.terms + MOST_TERMS && t->field; t++)
    call->terms += fabs(c.scale * t->weight) * sw4ck_largest(t->field, call->values);
  if (call->is_ours && sw4ck_launch(kernel, &(Application){.update = &c}))
    sw4ck_require(call, SW4CK_DEVICE_ERROR);
  return needs_own;
}

WRAPPED(predictor, PREDICTOR_SYMBOL, BOUNDS_PARAMETERS, double *up, double *u, double *um,
        double *lu, double *fo, double *rho, double dt2) {
  Call call = {.routine = PREDICTOR_ROUTINE, .is_ours = true};
  LinearUpdate c = {.result = up,
                    .scale = 1,
                    .terms = {{2, u}, {-1, um}},
                    .force_scale = dt2,
                    .lu = lu,
                    .force = fo,
                    .density = rho};
  if (sw4ck_serve_update(&call, STORED, c))
    own_predictor(BOUNDS_ARGUMENTS, call.own_result, u, um, lu, fo, rho, dt2);
  sw4ck_end_call(&call);
}

WRAPPED(corrector, CORRECTOR_SYMBOL, BOUNDS_PARAMETERS, double *up, double *lu, double *fo,
        double *rho, double dt4) {
  Call call = {.routine = CORRECTOR_ROUTINE, .is_ours = true};
  LinearUpdate c = {.result = up,
                    .scale = 1,
                    .terms = {{1, up}},
                    .force_scale = dt4 / 12,
                    .lu = lu,
                    .force = fo,
                    .density = rho};
  if (sw4ck_serve_update(&call, STORED, c))
    own_corrector(BOUNDS_ARGUMENTS, call.own_result, lu, fo, rho, dt4);
  sw4ck_end_call(&call);
}

WRAPPED(memory_acceleration, MEMORY_ACCELERATION_SYMBOL, BOUNDS_PARAMETERS, double *up, double *u,
        double *um, double dt2i) {
  Call call = {.routine = MEMORY_ACCELERATION_ROUTINE, .is_ours = true};
  if (sw4ck_serve_update(&call, STORED, acceleration(um, up, u, um, dt2i)))
    own_memory_acceleration(BOUNDS_ARGUMENTS, up, u, call.own_result, dt2i);
  sw4ck_end_call(&call);
}

WRAPPED(memory_predictor, MEMORY_PREDICTOR_SYMBOL, BOUNDS_PARAMETERS, double *alp, double *alm,
        double *u, double omega, double dt, int domain) {
  Call call = {.routine = MEMORY_PREDICTOR_ROUTINE, .is_ours = domain == WHOLE_DOMAIN};
  double odd = 1 / (2 * omega * dt);
  LinearUpdate c = {.result = alp, .scale = 1 / (0.5 + odd), .terms = {{odd - 0.5, alm}, {1, u}}};
  if (sw4ck_serve_update(&call, STORED, c))
    own_memory_predictor(BOUNDS_ARGUMENTS, call.own_result, alm, u, omega, dt, domain);
  sw4ck_end_call(&call);
}

WRAPPED(memory_corrector, MEMORY_CORRECTOR_SYMBOL, BOUNDS_PARAMETERS, double *alp, double *alm,
        double *up, double *u, double *um, double omega, double dt, int domain) {
  Call call = {.routine = MEMORY_CORRECTOR_ROUTINE, .is_ours = domain == WHOLE_DOMAIN};
  double x = omega * dt, even = 0.5 + x * x / 12, odd = 1 / (2 * x) + x / 4;
  LinearUpdate c = {
      .result = alp,
      .scale = 1 / (even + odd),
      .terms = {{odd - even, alm}, {(1 + x) / 6, up}, {(4 + x * x) / 6, u}, {(1 - x) / 6, um}}};
  if (sw4ck_serve_update(&call, STORED, c))
    own_memory_corrector(BOUNDS_ARGUMENTS, call.own_result, alm, up, u, um, omega, dt, domain);
  sw4ck_end_call(&call);
}
