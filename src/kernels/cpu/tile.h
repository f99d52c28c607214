// What a thread of the fused kernel holds of its tile, and how it addresses that and the arrays.
#pragma once

#include "stencil/march.h"

// Wide rows keep the hardware's prefetchers busy. With them, a tile this deep fills 2 MB of cache.
enum { WIDTH = 256, DEPTH = 20, MOST_SOURCES = DEPTH + 2 * REACH };

// Work space is lines of PITCH values. Constant strides make every address an immediate offset.
enum {
  MARGIN = 8,                 // holds a halo and keeps vectors aligned
  PITCH = WIDTH + 3 * MARGIN, // an odd number of cache lines
  VEC = 3 * PITCH,
  // A row of a plane is its u, and then its sums.
  ROW_SUMS = VEC,
  ROW = 2 * VEC,
  // A slab is one row of every plane. Row y + 2 takes the place of row y - 2.
  SLAB = MOST_SOURCES * ROW,
  SLABS = 2 * REACH,
};

// The lines that serve the row being visited.
enum {
  STRETCH_X = 0,
  P_FLUX = STRETCH_X + PITCH,
  P_ALONG = P_FLUX + VEC,
  P_ACROSS = P_ALONG + PITCH,
  CLOSURE_LINES = P_ACROSS + PITCH, // for each closure, Cr(1) u(0) and then each source's d
  DIAGONALS = VEC,
  PER_CLOSURE = DIAGONALS + CLOSURE_REACH * PITCH,
  LINES = CLOSURE_LINES + 2 * PER_CLOSURE,
};
// With two rows to spare, since u beyond the last plane may be loaded, though it is not used.
enum { WORK_SPACE = LINES + SLABS * SLAB + REACH * ROW };

// A closure with its planes in the order of k, and its tables in the units of march.h.
typedef struct {
  Closure tables;
  int side, first_source, first_target;
  bool is_sparse;
} OrientedClosure;

// How a plane serves as a closure's source m. Offsets are from its row, or from the lines.
typedef struct {
  const OrientedClosure *oriented; // NULL after a plane's last
  const double (*table)[CLOSURE_REACH];
  double flux_weights[CLOSURE_PLANES];
  ptrdiff_t column, sums, lines, diagonal;
  ptrdiff_t ghost; // in u; 0 unless this is the boundary
  bool is_last;
  int block; // which code is for its sparse table: m, or from CLOSURE_REACH on at the bottom
} ClosureSource;
enum { NO_BLOCK = -1 };

// What a visit to one of the tile's planes must do.
typedef struct {
  int k;
  bool is_target;
  double sz, over_sz;
  unsigned centred;    // a bit for each of the planes k - 2 to k + 2 that is a centred target
  const double *slope; // on a closure plane: its row of B, and the offset of the column
  ptrdiff_t column;
  bool has_narrow_slope; // then both start where the row stops being zero
  ClosureSource as_source[3];
} Plane;
enum { ALL_CENTRED = 31 };

enum { STEP_X = COMPONENTS, DENSITY = STEP_X + 3, STEP_Y, STREAMS = STEP_Y + 3 };

typedef struct {
  Epilogue epilogue;
  real sz, over_sz;          // of the plane being visited, on a Cartesian grid
  real sy, share_weights[5]; // of the slab being visited, and of its shares along j
  // Each is to the row that a visit to row 0 needs: u comes in two rows ahead, and J and lu are
  // used two rows behind. Volatile, since loading them again is cheaper than spilling them.
  double *volatile streams[STREAMS];
  bool steps_from_u;
  unsigned unfetched; // a bit for each of STEP_X, DENSITY and STEP_Y that no other stream brings
  Operands op;
  double *work;
  int i, j, width, height;
  int sources;
  bool completes_row; // whether the slab being visited does
  Plane planes[MOST_SOURCES];
} Tile;

// Where a vector of a row is, in the work space and in the streams.
typedef struct {
  double *lines;
  double *rows[SLABS]; // y - 2 to y + 1
  ptrdiff_t at;
  ptrdiff_t incoming; // `at`, unless row y + 2 is past the halo
  Geometry geometry;  // a constant
} Cursor;

// Keeps the compiler from giving each line a pointer of its own, for which it has no registers.
#define OPAQUE(variable) __asm__("" : "+r"(variable))

POINTWISE Cursor moved_along(Cursor p, ptrdiff_t x) {
  p.lines += x;
  p.at += x;
  p.incoming += x;
  OPAQUE(p.lines);
  OPAQUE(p.at);
  UNROLL
  for (int d = 0; d < SLABS; d++) {
    p.rows[d] += x;
    OPAQUE(p.rows[d]);
  }
  return p;
}

// Has the compiler address what follows by constant offsets from here.
POINTWISE double *based_at(const double *pointer) {
  OPAQUE(pointer);
  return (double *)pointer;
}

// Keeps the compiler from loading early what it would only have to spill.
POINTWISE void end_of_part(void) { __asm__ volatile("" ::: "memory"); }

POINTWISE Vec read_lines(const double *lines) { return load_vec(lines, PITCH); }
POINTWISE void write_lines(double *lines, Vec v) { store_vec(lines, PITCH, v); }

POINTWISE real read_stream(const Tile *t, int stream, ptrdiff_t at) {
  return load(t->streams[stream] + at);
}

POINTWISE Vec read_streams(const Tile *t, int first, ptrdiff_t at) {
  return vec(read_stream(t, first, at), read_stream(t, first + 1, at),
             read_stream(t, first + 2, at));
}

POINTWISE Vec incoming_u(const Tile *t, Cursor p) { return read_streams(t, U, p.incoming); }
