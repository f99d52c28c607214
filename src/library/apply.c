// The public interface: checks a caller's description of its arrays, and picks a kernel.
#include "kernels/registry.h"
#include "stencil/closure.h"
#include <string.h>

static sw4ck_status check(const sw4ck_problem *p) {
  if (!p || !p->u || !p->mu || !p->lambda || !p->metric || !p->jacobian || !p->stretch_x ||
      !p->stretch_y || !p->lu)
    return SW4CK_NULL_ARGUMENT;
  const sw4ck_closure *closures[] = {p->top, p->bottom};
  for (int side = TOP; side <= BOTTOM; side++) {
    const sw4ck_closure *c = closures[side];
    if (c && (!c->acof || !c->bope || !c->ghcof)) return SW4CK_NULL_ARGUMENT;
  }
  long size[3];
  for (int d = 0; d < 3; d++) {
    long first = p->computed.first[d], last = p->computed.last[d];
    size[d] = (long)p->stored.last[d] - p->stored.first[d] + 1;
    if (first > last || first - REACH < p->stored.first[d] || last + REACH > p->stored.last[d] ||
        size[d] > MAX_EXTENT)
      return SW4CK_BAD_BOUNDS;
  }
  if (size[0] * size[1] > MAX_EXTENT) return SW4CK_BAD_BOUNDS;
  if (p->computed.last[2] - p->computed.first[2] + 1 < fewest_planes(p->top, p->bottom))
    return SW4CK_TOO_FEW_PLANES;
  return (unsigned)p->update > SW4CK_ASSIGN ? SW4CK_BAD_UPDATE : SW4CK_OK;
}

static sw4ck_status translate(const sw4ck_problem *p, Operands *op, Closure closures[2]) {
  sw4ck_status status = check(p);
  if (status != SW4CK_OK) return status;
  int stored[3], computed[3], skip[3];
  for (int d = 0; d < 3; d++) {
    stored[d] = p->stored.last[d] - p->stored.first[d] + 1;
    computed[d] = p->computed.last[d] - p->computed.first[d] + 1;
    skip[d] = p->computed.first[d] - p->stored.first[d];
  }
  ptrdiff_t plane = (ptrdiff_t)stored[0] * stored[1];
  ptrdiff_t at = skip[0] + (ptrdiff_t)skip[1] * stored[0] + skip[2] * plane;
  *op = (Operands){.nx = computed[0],
                   .ny = computed[1],
                   .nz = computed[2],
                   .row = stored[0],
                   .plane = plane,
                   .component = plane * stored[2],
                   .u = p->u + at,
                   .mu = p->mu + at,
                   .lambda = p->lambda + at,
                   .metric = p->metric + at,
                   .jacobian = p->jacobian + at,
                   .sx = p->stretch_x + skip[0],
                   .sy = p->stretch_y + skip[1],
                   .lu = p->lu + at,
                   .update = p->update,
                   .closed = {p->top != NULL, p->bottom != NULL}};
  if (p->top) sw4ck_import_closure(&closures[TOP], p->top);
  if (p->bottom) sw4ck_import_closure(&closures[BOTTOM], p->bottom);
  return SW4CK_OK;
}

static Operands last_row(Operands op) {
  ptrdiff_t at = offset_of(&op, 0, op.ny - 1, 0);
  op.u += at;
  op.mu += at;
  op.lambda += at;
  op.metric += at;
  op.jacobian += at;
  op.lu += at;
  op.sy += op.ny - 1;
  op.ny = 1;
  return op;
}

static const Kernel *scalar_kernel(void) {
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (!kernel->on_gpu && strcmp(kernel->variant, "fused") == 0 &&
        strcmp(kernel->instructions, "scalar") == 0)
      break;
  }
  return kernel;
}

static sw4ck_status apply_on_host(const Kernel *kernel, const Operands *op,
                                  const Closure closures[2]) {
  return sw4ck_launch(kernel, &(Application){.op = op, .closures = closures}) ? SW4CK_OUT_OF_MEMORY
                                                                              : SW4CK_OK;
}

sw4ck_status sw4ck_apply_host(const sw4ck_problem *problem) {
  Operands op;
  Closure closures[2] = {0};
  sw4ck_status status = translate(problem, &op, closures);
  if (status != SW4CK_OK) return status;
  const Kernel *kernel = sw4ck_default_kernel("fused", false, &op);
  // Vectors read a little past a row. Where the last row read is the last one stored, that would
  // leave the arrays, so scalar code takes it.
  if (problem->bottom || problem->stored.last[2] - problem->computed.last[2] > REACH)
    return apply_on_host(kernel, &op, closures);
  Operands tail = last_row(op);
  if (--op.ny > 0) status = apply_on_host(kernel, &op, closures);
  return status == SW4CK_OK ? apply_on_host(scalar_kernel(), &tail, closures) : status;
}

sw4ck_status sw4ck_apply_device(const sw4ck_problem *problem, void *stream) {
  Operands op;
  Closure closures[2] = {0};
  sw4ck_status status = translate(problem, &op, closures);
  if (status != SW4CK_OK) return status;
#ifdef SW4CK_GPU
  const Kernel *kernel = sw4ck_default_kernel("fused", true, &op);
  Application application = {.op = &op, .closures = closures, .stream = stream};
  return kernel && !sw4ck_launch(kernel, &application) ? SW4CK_OK : SW4CK_DEVICE_ERROR;
#else
  (void)stream;
  return SW4CK_NO_GPU_SUPPORT;
#endif
}

const char *sw4ck_status_text(sw4ck_status status) {
  switch (status) {
  case SW4CK_OK: return "success";
  case SW4CK_NULL_ARGUMENT: return "the problem, one of its arrays or a closure table is NULL";
  case SW4CK_BAD_BOUNDS:
    return "the computed points must lie two or more inside the stored ones, with at most 2^30 "
           "stored points a plane";
  case SW4CK_TOO_FEW_PLANES: return "one closure needs 8 computed planes, and both need 12";
  case SW4CK_BAD_UPDATE: return "the update is none of subtract, add and assign";
  case SW4CK_OUT_OF_MEMORY: return "there is no memory for the threads' work space";
  case SW4CK_NO_GPU_SUPPORT: return "the library was built without HIP or CUDA";
  case SW4CK_DEVICE_ERROR:
    return "there is no device that can run the library's kernels, or the launch failed";
  }
  return "unknown status";
}
