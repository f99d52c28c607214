// A problem as a function of the global position, and the arrays of any rectangle of its columns.
#pragma once

#include "device/pass.h"
#include "problem/earth.h"

enum { GHOST_PLANES = 3 };
typedef enum { ELASTIC, SW4CK, RANDOM } Fill;

// A block's memory and the random fill's streams have the components in order; these streams
// follow.
enum { SX = COMPONENTS, SY };

typedef struct {
  Fill fill;
  int points[3];
  bool closed[2], periodic;
  bool per_density; // J holds J times the density, so that the operator gives an acceleration
  unsigned long seed;
  Earth earth;
} Recipe;

typedef struct {
  Operands op;
  int origin[2];  // global indices of the first computed column
  double *arrays; // that column's first point, in component 0
  double *memory;
  size_t bytes;
} Block;

// Sizes and strides, without memory. `spare` components follow the thirteen.
C_LINKAGE Block plan_block(const Recipe *recipe, Span x, Span y, int spare, const Device *owner,
                           bool padded);
C_LINKAGE void allocate_block(Block *block, const Device *owner);
C_LINKAGE void fill_block(const Recipe *recipe, const Block *block, Span components,
                          const Device *owner);
C_LINKAGE void make_closures(const Recipe *recipe, Closure closures[2]);

// Whether the grid folds over in the block, and at which global indices.
C_LINKAGE bool find_fold(const Recipe *recipe, const Block *block, int place[3]);

POINTWISE double *component_of(const Block *block, int component) {
  return block->arrays + component * block->op.component;
}

// Every stored point: halos and ghost planes too.
POINTWISE Box stored_box(const Operands *op) {
  Box box = {{-REACH, -REACH, -GHOST_PLANES},
             {op->nx + 2 * REACH, op->ny + 2 * REACH, op->nz + 2 * GHOST_PLANES}};
  return box;
}
