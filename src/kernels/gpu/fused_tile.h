// What a block of the fused kernel holds: its tile, its shared memory and each thread's roles.
#pragma once

#include "kernels/gpu/segment.h"
#include "kernels/gpu/tensor_copy.h"
#include "kernels/registry.h"
#include "stencil/march.h"

enum { MEDIUM_COMPONENTS = JACOBIAN - MU };

// Registers cannot be indexed, so a thread's six closure sums rotate by one on each closure plane,
// which keeps that plane's own sum last. The tables are rotated to match.
struct Tables {
  Closure closure;                                     // with A as [m][slot][q]
  double flux_weights[CLOSURE_PLANES][CLOSURE_PLANES]; // B as [m][slot]
};

// Each component has a pointer to the first point that the stencil can reach, so that an address
// is one multiply-add of an unsigned 32-bit index.
template <int SIDES> struct FusedArguments {
  TensorMap u_map, mu_map, lambda_map, metric_map;
  Operands op;
  Part part;
  const double *u[3], *medium[MEDIUM_COMPONENTS], *jacobian;
  double *lu[3];

  unsigned first_point;
  int plane_rows, component_rows;
  int misaligned; // a bit for each of u and medium that starts between two multiples of 16 bytes
  int piece_length, first_side, first_tile_j;
  Tables tables[SIDES];
};

// Fluxes, laid out so that reading one takes two instructions.
template <int COUNT> struct Fluxes {
  struct alignas(16) Pair {
    double x, y;
  } xy[COUNT];
  double z[COUNT];
  DEVICE Vec get(int n) const {
    Pair pair = xy[n];
    return vec(pair.x, pair.y, z[n]);
  }
  DEVICE void set(int n, Vec v) { xy[n] = Pair{v.x, v.y}, z[n] = v.z; }
};

struct alignas(16) Stretching {
  double sx, sy;
};

template <int WIDTH_, int HEIGHT_, Reads READS_, Geometry GEOMETRY_, bool SPARSE_> struct Tile {
  static constexpr Geometry GEOMETRY = GEOMETRY_;
  static constexpr bool SPARSE = SPARSE_, HAS_METRIC = GEOMETRY == CURVILINEAR;
  static constexpr int MEDIA = HAS_METRIC ? MEDIUM_COMPONENTS : METRIC - MU;
  static constexpr int WIDTH = WIDTH_, HEIGHT = HEIGHT_, THREADS = WIDTH * HEIGHT;
  static constexpr Reads READS = READS_;
  static constexpr bool CARRIED = READS == READS_CARRIED;
  static constexpr bool IN_SHARED = READS != READS_CACHED && !CARRIED;
  // A target's sz is in the first cache, and staging one value for all threads would conflict.
  static constexpr bool READS_SZ_LATE = IN_SHARED && !HAS_METRIC;
  static constexpr bool TABLES_IN_SHARED = IN_SHARED || TABLES_MISS_THE_CACHE;
  static constexpr int SIDES = sides_per_launch(IN_SHARED);
  typedef FusedArguments<SIDES> Arguments;
  static constexpr bool BY_ENGINE = READS >= READS_TENSOR;
  static constexpr int SKEW = READS == READS_SKEWED;
  // The tile with its halo, and its rows in shared memory, where boxes start on 128 bytes.
  static constexpr int COLUMNS = WIDTH + 2 * REACH, ROWS = HEIGHT + 2 * REACH;
  static constexpr int PITCH = COLUMNS + 2 * SKEW, CELLS = (PITCH * ROWS + 15) / 16 * 16;
  static constexpr int COPIES = (CELLS + THREADS - 1) / THREADS;
  // The rim is the halo without its corners: the points whose Fp or Fq the tile needs.
  static constexpr int P_RIM = 2 * REACH * HEIGHT, RIM = P_RIM + 2 * REACH * WIDTH;
  static constexpr int HALO = RIM + 4 * REACH * REACH;
  static constexpr int P_CELLS = COLUMNS * HEIGHT, FLUX_CELLS = P_CELLS + WIDTH * ROWS;
  // A closure's eight planes, and one more on its way.
  static constexpr int RING = CARRIED ? 1 : CLOSURE_REACH + 1;
  // Two, so that one barrier a plane is enough; where there is no room for that, a second barrier.
  static constexpr int EXCHANGES = CARRIED ? 1 : 2;
  static_assert(RIM <= THREADS,
                "This tile is too small for its rim: width * height must be at least 4 * (width + "
                "height), since a thread takes at most one point of the rim.");
  static_assert(!CARRIED || HALO <= THREADS, "This tile is too small to carry its halo: width * "
                                             "height must be at least 4 * (width + height) + 16.");
  static_assert(THREADS <= 1024, "This tile has more columns than a block can have threads.");
  static_assert(!BY_ENGINE || THREADS % 32 == 0,
                "A tile that the copy engine fills must have whole warps.");
  static_assert(!BY_ENGINE || (WIDTH % 2 == 0 && (SKEW ? HEIGHT % 2 == 0 : CELLS == PITCH * ROWS)),
                "The copy engine cannot fill this tile: its width must be even, and (width + 4) * "
                "(height + 4) a multiple of 16, or for skewed reads its height even.");

  struct Plane {
    double u[3 * (READS != READS_CACHED ? CELLS : 1)];
  };
  // The tile widened in i, for the p direction, and then the tile widened in j, for q.
  struct Exchange {
    Stiffness stiffness[FLUX_CELLS];
    Fluxes<FLUX_CELLS> flux;
  };
  struct Shared {
    Plane ring[RING];
    double media[MEDIA][IN_SHARED ? CELLS : 1];
    double jacobian[IN_SHARED ? THREADS : 1];
    Exchange exchange[EXCHANGES];
    Stretching rim_stretch[CARRIED ? RIM + 1 : 1]; // for want of registers
    double halo_ring[CARRIED ? CLOSURE_REACH : 1][CARRIED ? 3 * HALO : 2];
    alignas(16) double tables[TABLES_IN_SHARED ? sizeof(Tables) / sizeof(double) : 1];
    Arrivals arrivals;
  };
};

// A column whose fluxes a thread computes: its own, or one of the rim.
struct Column {
  unsigned at; // index of source 0 in the global arrays; if carried, bytes from the tile's corner
  int cell;    // place in a plane in shared memory
  int across;  // step of the horizontal derivative that its flux needs, wherever u is read from
  int skew;    // added to odd numbers of such steps
  double sx, sy;
  Point point;     // on the current source plane
  Medium incoming; // on the next one, if it is carried
};

// Where a source plane lies: on a closure plane, on the two more that a closure reads, or beyond.
enum Zone { CLOSURE_ZONE, OVERLAP_ZONE, CENTRED_ZONE };

// What the write of a target reads.
struct Target {
  double jacobian; // or on a Cartesian grid, sz
  Vec old;         // of lu, if it is carried
};

// What only carried reads hold.
struct Carried {
  ptrdiff_t corner, step; // in the global arrays: the tile on source 0, and from source to source
  Vec window[5];          // the own column round the source
  Vec own_incoming, halo_incoming;
};

// One thread's state.
template <class T> struct March {
  const typename T::Arguments &arrays;
  typename T::Shared &shared;
  const Tables &tables;
  Segment segment;
  int i, j;      // the tile's corner
  unsigned step; // from one source to the next, modulo 2^32
  Column own, rim;
  bool writes, on_rim, rim_along_q;
  int p_cell, q_cell, rim_cell; // places in an Exchange
  int thread, warp;
  unsigned copy_from[T::COPIES];
  typename T::Plane *ring[6]; // the planes at offsets -2..3 from the source
  double incoming_sz;         // of the next source, on a Cartesian grid
  Target target;              // that this source completes
  Carried carried;
  Vec column[CLOSURE_REACH]; // the own column's first planes, while a closure needs them
  Vec sums[5];               // the targets at offsets -2..2
  Vec unsummed;              // the previous source's second differences, waiting for its fluxes
};

template <class T> DEVICE typename T::Exchange &exchange_of(const March<T> &m, int n) {
  return m.shared.exchange[n & (T::EXCHANGES - 1)];
}

// Index on source 0 of the point (x, y) from the tile's corner, or of the nearest one stored.
template <class T> DEVICE unsigned index_of(const March<T> &m, int x, int y) {
  const Operands &op = m.arrays.op;
  return m.arrays.first_point + min_int(m.i + x, op.nx + 1) + min_int(m.j + y, op.ny + 1) * op.row +
         m.segment.origin * (unsigned)op.plane;
}

template <class T> DEVICE Column column_at(const March<T> &m, int x, int y, bool across_j) {
  const Operands &op = m.arrays.op;
  Column c = {};
  c.point.geometry = T::GEOMETRY;
  c.cell = x + REACH + (y + REACH) * T::PITCH + (y & T::SKEW);
  c.skew = !across_j ? 0 : y & 1 ? -T::SKEW : T::SKEW;
  // Columns past the grid's edge compute on whatever is near, but must stay inside the arrays.
  if (!T::CARRIED && m.i + x >= op.nx) y = min_int(y, op.ny - 1 - m.j);
  c.across = !across_j ? 1 : T::READS != READS_CACHED ? T::PITCH : m.j + y < op.ny ? op.row : 0;
  c.at = index_of(m, x, y);
  if (T::CARRIED) c.at = sizeof(double) * (c.at - index_of(m, -REACH, -REACH));
  c.sx = op.sx[min_int(m.i + x, op.nx + 1)];
  c.sy = op.sy[min_int(m.j + y, op.ny + 1)];
  return c;
}

template <class T> DEVICE void find_rim_role(March<T> &m) {
  m.on_rim = (unsigned)m.thread < T::RIM;
  m.rim_along_q = (unsigned)m.thread >= T::P_RIM;
}

template <class T> DEVICE void assign_roles(March<T> &m) {
  unsigned thread = threadIdx.x;
  int x = thread % T::WIDTH, y = thread / T::WIDTH;
  m.own = column_at(m, x, y, true);
  m.writes = m.i + x < m.arrays.op.nx && m.j + y < m.arrays.op.ny;
  m.p_cell = x + REACH + y * T::COLUMNS;
  m.q_cell = T::P_CELLS + x + (y + REACH) * T::WIDTH;

  m.thread = thread;
  find_rim_role(m);
  if (!m.rim_along_q) {
    x = thread % (2 * REACH);
    y = thread / (2 * REACH);
    x += x < REACH ? -REACH : T::WIDTH - REACH;
  } else if (m.on_rim) {
    x = (thread - T::P_RIM) % T::WIDTH;
    y = (thread - T::P_RIM) / T::WIDTH;
    y += y < REACH ? -REACH : T::HEIGHT - REACH;
  } else if (T::CARRIED && thread < T::HALO) {
    x = thread % (2 * REACH);
    y = (thread - T::RIM) / (2 * REACH);
    x += x < REACH ? -REACH : T::WIDTH - REACH;
    y += y < REACH ? -REACH : T::HEIGHT - REACH;
  }
  m.rim = column_at(m, x, y, !m.rim_along_q);
  m.rim_cell = m.rim_along_q ? T::P_CELLS + x + (y + REACH) * T::WIDTH : x + REACH + y * T::COLUMNS;

  UNROLL
  for (int copy = 0; copy < T::COPIES; copy++) {
    unsigned cell = copy * T::THREADS + thread;
    m.copy_from[copy] = index_of(m, (int)(cell % T::PITCH) - REACH, (int)(cell / T::PITCH) - REACH);
  }
  UNROLL
  for (int d = 0; d < 6; d++) m.ring[d] = m.shared.ring + (d - REACH + T::RING) % T::RING;
}

template <class T> DEVICE const double *sz_of(const March<T> &m, int n) {
  return in_global(m.arrays.op.sz) + (m.segment.origin + n * m.segment.direction);
}
