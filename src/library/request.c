// Checks a caller's description of its arrays, and picks a kernel.
#include "library/request.h"
#include "kernels/registry.h"
#include "stencil/closure.h"
#include <limits.h>
#include <math.h>

Request sw4ck_cartesian_request(const sw4ck_cartesian_problem *p) {
  return (Request){.problem = {.stored = p->stored,
                               .computed = p->computed,
                               .u = p->u,
                               .mu = p->mu,
                               .lambda = p->lambda,
                               .stretch_x = p->stretch_x,
                               .stretch_y = p->stretch_y,
                               .lu = p->lu,
                               .update = p->update,
                               .top = p->top,
                               .bottom = p->bottom},
                   .geometry = CARTESIAN,
                   .spacing = p->spacing,
                   .stretch_z = p->stretch_z};
}

static bool has_its_arrays(const Request *r) {
  const sw4ck_problem *p = &r->problem;
  const sw4ck_closure *closures[] = {p->top, p->bottom};
  for (int side = TOP; side <= BOTTOM; side++) {
    const sw4ck_closure *c = closures[side];
    if (c && (!c->acof || !c->bope || !c->ghcof)) return false;
  }
  if (r->step && !r->step->x) return false;
  bool has_grid = r->geometry == CARTESIAN ? r->stretch_z != NULL : p->metric && p->jacobian;
  return has_grid && p->u && p->mu && p->lambda && p->stretch_x && p->stretch_y && p->lu;
}

static bool has_right_bounds(const sw4ck_problem *p, bool is_window) {
  long size[3];
  for (int d = 0; d < 3; d++) {
    long first = p->computed.first[d], last = p->computed.last[d];
    size[d] = (long)p->stored.last[d] - p->stored.first[d] + 1;
    int margin = is_window && d == 2 ? 0 : REACH;
    if (first > last || first - margin < p->stored.first[d] || last + margin > p->stored.last[d] ||
        size[d] > MAX_EXTENT)
      return false;
  }
  return size[0] * size[1] <= MAX_EXTENT;
}

static bool has_right_window(const sw4ck_problem *p, const sw4ck_window *w) {
  bool is_top = w->side == SW4CK_TOP;
  long first = is_top ? p->computed.first[2] - 1L : (long)p->computed.last[2] - CLOSURE_REACH + 1;
  return (is_top ? p->top != NULL : w->side == SW4CK_BOTTOM && p->bottom) &&
         w->u_first_k <= first && w->u_last_k >= first + CLOSURE_REACH &&
         (long)w->u_last_k - w->u_first_k < MAX_EXTENT;
}

// A window reads the eight planes next to its side, and knows nothing of the other.
static sw4ck_problem part_read(const Request *r) {
  sw4ck_problem p = r->problem;
  int *first = &p.computed.first[2], *last = &p.computed.last[2];
  if (r->window && r->window->side == SW4CK_TOP) {
    *last = min_int(*first, INT_MAX - CLOSURE_REACH) + CLOSURE_REACH - 1;
    p.bottom = NULL;
  } else if (r->window) {
    *first = max_int(*last, INT_MIN + CLOSURE_REACH) - CLOSURE_REACH + 1;
    p.top = NULL;
  }
  return p;
}

sw4ck_status sw4ck_check_request(const Request *r) {
  if (!has_its_arrays(r)) return SW4CK_NULL_ARGUMENT;
  sw4ck_problem view = part_read(r), *p = &view;
  if (!has_right_bounds(p, r->window)) return SW4CK_BAD_BOUNDS;
  if (p->computed.last[2] - p->computed.first[2] + 1 < fewest_planes(p->top, p->bottom))
    return SW4CK_TOO_FEW_PLANES;
  if ((unsigned)p->update > SW4CK_ASSIGN) return SW4CK_BAD_UPDATE;
  if (r->geometry == CARTESIAN && !(r->spacing > 0 && isfinite(r->spacing)))
    return SW4CK_BAD_SPACING;
  return !r->window || has_right_window(p, r->window) ? SW4CK_OK : SW4CK_BAD_WINDOW;
}

// With its pointers moved on by `at`.
static Step step_of(const sw4ck_step *s, ptrdiff_t at) {
  if (!s) return (Step){0};
  return (Step){.x = s->x + at,
                .y = s->y ? s->y + at : NULL,
                .density = s->density ? s->density + at : NULL,
                .a = s->a,
                .b = s->y ? s->b : 0,
                .c = s->c};
}

// Of the computed points' rows from `first_row` on.
static Operands operands_of(const Request *r, int first_row, int rows) {
  sw4ck_problem view = part_read(r), *p = &view;
  int stored[3], computed[3], skip[3];
  for (int d = 0; d < 3; d++) {
    stored[d] = p->stored.last[d] - p->stored.first[d] + 1;
    computed[d] = p->computed.last[d] - p->computed.first[d] + 1;
    skip[d] = p->computed.first[d] - p->stored.first[d] + (d == 1 ? first_row : 0);
  }
  ptrdiff_t plane = (ptrdiff_t)stored[0] * stored[1],
            in_plane = skip[0] + (ptrdiff_t)skip[1] * stored[0];
  ptrdiff_t at = in_plane + skip[2] * plane;
  ptrdiff_t u_planes = r->window ? (ptrdiff_t)p->computed.first[2] - r->window->u_first_k : skip[2];
  bool is_cartesian = r->geometry == CARTESIAN;
  return (Operands){.nx = computed[0],
                    .ny = rows,
                    .nz = computed[2],
                    .row = stored[0],
                    .plane = plane,
                    .component = plane * stored[2],
                    .u = p->u + (in_plane + u_planes * plane),
                    .mu = p->mu + at,
                    .lambda = p->lambda + at,
                    .metric = is_cartesian ? NULL : p->metric + at,
                    .jacobian = is_cartesian ? NULL : p->jacobian + at,
                    .sx = p->stretch_x + skip[0],
                    .sy = p->stretch_y + skip[1],
                    .sz = is_cartesian ? r->stretch_z + skip[2] : NULL,
                    .lu = p->lu + (r->window ? in_plane : at),
                    .update = p->update,
                    .closed = {p->top != NULL, p->bottom != NULL},
                    .geometry = r->geometry,
                    .over_cell_area = is_cartesian ? 1 / (r->spacing * r->spacing) : 0,
                    .step = step_of(r->step, at)};
}

static sw4ck_status serve_rows(const Request *r, const Closure closures[2], Span rows,
                               bool is_scalar) {
  Operands op = operands_of(r, rows.first, rows.count);
  bool has_closure = op.closed[TOP] || op.closed[BOTTOM];
  // Without closures every kernel will do, and the fastest steps are those for sparse tables.
  op.has_sparse_tables = !has_closure || r->resident || sw4ck_are_sparse(closures, op.closed);
  Application application = {.op = &op,
                             .closures = closures,
                             .stream = r->stream,
                             .work_space = r->work_space,
                             .resident = r->resident};
  if (r->window)
    application.window =
        (Window){.side = r->window->side == SW4CK_TOP ? TOP : BOTTOM,
                 .u_component = op.plane * (r->window->u_last_k - r->window->u_first_k + 1),
                 .lu_component = op.plane};
  Wanted wanted = {.operation = r->window ? BOUNDARY_PLANE : APPLY,
                   .on_gpu = r->on_device,
                   .variant = r->window ? NULL : "fused",
                   .instructions = is_scalar ? "scalar" : NULL};
  const Kernel *kernel = sw4ck_default_kernel(wanted, &op);
  if (kernel && kernel->skips_zeros && r->resident && has_closure) {
    application.lets_device_choose = true;
    op.has_sparse_tables = false;
    kernel = sw4ck_launch(kernel, &application) ? NULL : sw4ck_default_kernel(wanted, &op);
  }
  if (kernel && !sw4ck_launch(kernel, &application)) return SW4CK_OK;
  return r->on_device ? SW4CK_DEVICE_ERROR : SW4CK_OUT_OF_MEMORY;
}

sw4ck_status sw4ck_serve_checked_request(const Request *r) {
  const sw4ck_problem *p = &r->problem;
#ifndef SW4CK_GPU
  if (r->on_device) return SW4CK_NO_GPU_SUPPORT;
#endif
  Closure closures[2] = {0};
  if (p->top && !r->resident) sw4ck_import_closure(&closures[TOP], p->top);
  if (p->bottom && !r->resident) sw4ck_import_closure(&closures[BOTTOM], p->bottom);
  int rows = p->computed.last[1] - p->computed.first[1] + 1;
  // The fused kernel's vectors read a little past a row. Where the last row read is the last one
  // stored, that would leave the arrays, so scalar code takes it.
  if (r->on_device || r->window || p->bottom || p->stored.last[2] - p->computed.last[2] > REACH)
    return serve_rows(r, closures, (Span){0, rows}, false);
  sw4ck_status status = rows > 1 ? serve_rows(r, closures, (Span){0, rows - 1}, false) : SW4CK_OK;
  return status == SW4CK_OK ? serve_rows(r, closures, (Span){rows - 1, 1}, true) : status;
}
