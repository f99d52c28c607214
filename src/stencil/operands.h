// What one application of the operator reads and writes. Indices count from 0.
#pragma once

#include "base/portable.h"
#include "sw4ck.h"
#include <stddef.h>

enum { TOP, BOTTOM };
enum {
  REACH = 2,          // points that the centred stencil reads each way
  CLOSURE_PLANES = 6, // planes on which a closure replaces it
  CLOSURE_REACH = 8,  // planes that a closure reads, besides the ghost plane
};
enum { MAX_EXTENT = 1 << 30 }; // of one direction, and of a plane: offsets in a plane are ints

// The arrays, a component at a time.
enum { U = 0, MU = 3, LAMBDA, METRIC, JACOBIAN = METRIC + 4, LU, COMPONENTS = LU + 3 };

// A Cartesian grid has no metric and no Jacobian, but a spacing, and stretching in k.
typedef enum { CURVILINEAR, CARTESIAN } Geometry;

POINTWISE int components_of(Geometry geometry) {
  return geometry == CARTESIAN ? COMPONENTS - (LU - METRIC) : COMPONENTS;
}

// Planes count inward from the boundary.
typedef struct __attribute__((aligned(16))) {
  double second[CLOSURE_REACH][CLOSURE_PLANES][CLOSURE_REACH]; // A as [m][k][q]
  double first[CLOSURE_PLANES][CLOSURE_REACH];                 // B as [k][q]
  double ghost[CLOSURE_PLANES];                                // g
} Closure;

// A time step that is fused with the operator: lu = a x + b y + c L u / density. x and y have lu's
// strides, and either may be lu itself.
typedef struct {
  const double *x;       // NULL if there is no step
  const double *y;       // may be NULL if b is 0
  const double *density; // NULL stands for 1
  double a, b, c;
} Step;

// Each pointer addresses the first computed point; halos and ghost planes lie around it.
typedef struct {
  int nx, ny, nz;
  int row; // strides, in doubles
  ptrdiff_t plane, component;
  const double *u, *mu, *lambda, *metric, *jacobian, *sx, *sy, *sz;
  double *lu;
  sw4ck_update update;
  bool closed[2];         // TOP, BOTTOM
  bool has_sparse_tables; // as stencil/sparse.h describes
  Geometry geometry;
  double over_cell_area; // 1 / h^2
  Step step;             // only with SW4CK_ASSIGN, and for kernels that take steps
} Operands;

// Splits an application in two, so that the inner tiles can run while halos are on their way.
typedef enum { ALL_TILES, INNER_TILES, OUTER_TILES } TileSet;
typedef struct {
  TileSet tiles;
  bool pending[2][2]; // halos awaited, as [i or j][low or high]
} Part;

// For a window, op.lu addresses its one plane, and op.component is the metric's stride alone.
typedef struct {
  int side;
  ptrdiff_t u_component, lu_component;
} Window;

typedef struct {
  const Operands *op;
  const Closure *closures; // TOP and BOTTOM
  Part part;               // for kernels that take parts
  void *stream;            // GPU only
  void (*poll)(void *);    // CPU only, optional: the calling thread runs it between planes
  void *poll_argument;
  double *(*work_space)(size_t bytes); // CPU only, optional: the calling thread's, on a cache line
  Window window;                       // for a kernel of a boundary plane
  const struct ResidentTables *resident; // GPU only, optional: in place of `closures`
  // The host does not know whether those are sparse. It launches a kernel of each kind, and the
  // wrong one does nothing.
  bool lets_device_choose;
  const struct Sw4Arguments *sw4;    // for a kernel that takes those
  const struct Damping *damping;     // for one that damps
  const struct LinearUpdate *update; // for one that updates
} Application;

POINTWISE ptrdiff_t offset_of(const Operands *op, int i, int j, int k) {
  return i + (ptrdiff_t)j * op->row + k * op->plane;
}

POINTWISE int fewest_planes(bool top, bool bottom) {
  if (top && bottom) return 2 * CLOSURE_PLANES;
  return top || bottom ? CLOSURE_REACH : 1;
}

typedef struct {
  int first, count;
} Span;

POINTWISE bool holds(Span span, int n) { return n >= span.first && n < span.first + span.count; }

typedef enum { ALL_PLANES, TOP_PLANES, CENTRED_PLANES, BOTTOM_PLANES } Planes;

POINTWISE Span planes_of(const Operands *op, Planes planes) {
  int top = op->closed[TOP] ? CLOSURE_PLANES : 0, bottom = op->closed[BOTTOM] ? CLOSURE_PLANES : 0;
  Span all = {0, op->nz}, above = {0, top}, centred = {top, op->nz - top - bottom},
       below = {op->nz - bottom, bottom};
  if (planes == ALL_PLANES) return all;
  if (planes == TOP_PLANES) return above;
  return planes == BOTTOM_PLANES ? below : centred;
}

// Cuts the planes in two, at a place that depends on nothing but nz and the closures, and leaves
// each closure whole.
POINTWISE int planes_of_side(const Operands *op, int side) {
  int upper = op->nz / 2;
  if (op->closed[TOP]) upper = max_int(upper, CLOSURE_PLANES);
  if (op->closed[BOTTOM]) upper = min_int(upper, op->nz - CLOSURE_PLANES);
  return side == TOP ? upper : op->nz - upper;
}
