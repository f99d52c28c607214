// The classic variant: plain loops over the direct formula.
#pragma once

#include "kernels/classic_stages.h"
#include "stencil/classic.h"

enum { BLOCK = 8 }; // rows and planes: few enough that their neighbours stay in the cache

POINTWISE void classic_block(const Application *application, Geometry geometry, Planes planes,
                             int component, int row, int plane) {
  const Operands op = *application->op;
  const Closure *closure = &application->closures[planes == BOTTOM_PLANES ? BOTTOM : TOP];
  Span all = planes_of(&op, planes);
  for (int k = all.first + plane; k < all.first + min_int(plane + BLOCK, all.count); k++)
    for (int j = row; j < min_int(row + BLOCK, op.ny); j++)
      for (int i = 0; i < op.nx; i += LANES)
        classic_point(&op, geometry, closure, planes, component, i, j, k);
}

// A function for each stage, since constants let the compiler drop what that does not store.
// clang-format off
#define DEFINE_CLASSIC_STAGE(name, planes, component, geometry)                                    \
  static const char *classic_##name##_##geometry(const Application *application) {                 \
    int rows = application->op->ny, depth = planes_of(application->op, planes).count;              \
    _Pragma("omp parallel for collapse(2) schedule(static)")                                       \
    for (int j = 0; j < rows; j += BLOCK)                                                          \
      for (int k = 0; k < depth; k += BLOCK)                                                       \
        classic_block(application, geometry, planes, component, j, k);                             \
    return NULL;                                                                                   \
  }
// clang-format on
CLASSIC_STAGES(DEFINE_CLASSIC_STAGE, CURVILINEAR)
CLASSIC_STAGES(DEFINE_CLASSIC_STAGE, CARTESIAN)
