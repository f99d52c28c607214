// Describes a kernel's arrays to the reference operator, which knows none of the kernels' types.
#pragma once

#include "problem/tables.h"
#include "reference/operator.h"
#include "stencil/operands.h"

// `grid` is the whole grid's planes, counted from the arrays' plane 0.
static inline ReferenceProblem view_for_reference(const Operands *op, const ClosureTables tables[2],
                                                  const bool closed[2], double spacing, Span grid) {
  ReferenceClosure closures[2] = {{0}};
  for (int side = TOP; side <= BOTTOM; side++) {
    const ClosureTables *t = &tables[side];
    if (closed[side]) closures[side] = (ReferenceClosure){t->acof, t->bope, t->ghcof};
  }
  return (ReferenceProblem){.u = op->u,
                            .mu = op->mu,
                            .lambda = op->lambda,
                            .metric = op->metric,
                            .jacobian = op->jacobian,
                            .sx = op->sx,
                            .sy = op->sy,
                            .sz = op->geometry == CARTESIAN ? op->sz : NULL,
                            .spacing = spacing,
                            .row = op->row,
                            .plane = op->plane,
                            .component = op->component,
                            .top_plane = grid.first,
                            .bottom_plane = grid.first + grid.count - 1,
                            .top = closures[TOP],
                            .bottom = closures[BOTTOM]};
}
