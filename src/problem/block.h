// The arrays of a rectangle of the grid's columns, on the device in use.
#pragma once

#include "problem/fill_passes.h"

typedef struct {
  Operands op;
  int origin[2];              // global indices of the first computed column
  double *spare;              // components after lu, addressed as it is
  Terrain terrain;            // on the device
  Terrain survey;             // the same on the host
  double *sines, *host_sines; // for LLNL's fill
  double *memory;
  size_t bytes;
} Block;

// Sizes and strides, without memory.
C_LINKAGE Block plan_block(const Recipe *recipe, Span x, Span y, int spare_components, bool padded);
C_LINKAGE void allocate_block(Block *block, const Recipe *recipe);
C_LINKAGE void release_block(Block *block);

// Fills the stretching factors, and the fields of the set.
C_LINKAGE void fill_block(const Block *block, const Recipe *recipe, unsigned fields);

// Fills all of `patch`, arrays on the host whose point 0 is the block's point `corner`, over `box`.
C_LINKAGE void fill_patch(const Block *block, const Recipe *recipe, const Operands *patch,
                          const int corner[3], Box box);

// Whether the grid folds over in the block, and at which global indices.
C_LINKAGE bool find_fold(const Block *block, const Recipe *recipe, int place[3]);

// Every stored point: halos and ghost planes too.
POINTWISE Box stored_box(const Operands *op) {
  Box box = {{-REACH, -REACH, -GHOST_PLANES},
             {op->nx + 2 * REACH, op->ny + 2 * REACH, op->nz + 2 * GHOST_PLANES}};
  return box;
}

// Points the fields of `op`, which has its strides, at components that follow one another from
// `first`. Gives the component after them.
C_LINKAGE double *lay_out_fields(Operands *op, double *first);
