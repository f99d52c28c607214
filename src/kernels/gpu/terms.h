// The arithmetic of one plane, for every design of the fused kernel. Nothing here reads global
// memory.
//
// A block owns a tile of columns, one thread a column, and marches through a segment of "source"
// planes. Each source adds its vertical terms to the sums of the "target" planes in reach, which
// stay in registers. Horizontal terms pass through shared memory. docs/performance.md has a
// diagram.
#pragma once

#include "kernels/gpu/primitives.h"
#include "stencil/march.h"

// A source lies on a closure's six planes, on the two more that a closure reads, or beyond them.
enum Zone { CLOSURE_ZONE, OVERLAP_ZONE, CENTRED_ZONE };

// A source comes before the targets of its segment, is one of them, or comes after them.
enum Phase { LEADING, TARGET, TRAILING };

template <int WIDTH_, int HEIGHT_, Geometry GEOMETRY_, bool SPARSE_, bool STEPS_ = false>
struct Tile {
  static constexpr Geometry GEOMETRY = GEOMETRY_;
  static constexpr bool SPARSE = SPARSE_, STEPS = STEPS_, HAS_METRIC = GEOMETRY == CURVILINEAR;
  static constexpr int MEDIA = (HAS_METRIC ? JACOBIAN : METRIC) - MU; // arrays of coefficients
  static constexpr int WIDTH = WIDTH_, HEIGHT = HEIGHT_, THREADS = WIDTH * HEIGHT;
  static constexpr int COLUMNS = WIDTH + 2 * REACH, ROWS = HEIGHT + 2 * REACH; // with the halo
  // The rim is the halo without its corners: the points whose Fp or Fq the tile needs.
  static constexpr int P_RIM = 2 * REACH * HEIGHT, RIM = P_RIM + 2 * REACH * WIDTH;
  static constexpr int P_CELLS = COLUMNS * HEIGHT, FLUX_CELLS = P_CELLS + WIDTH * ROWS;
  static_assert(RIM <= THREADS,
                "This tile is too small for its rim: width * height must be at least 4 * (width + "
                "height), since a thread takes at most one point of the rim.");
  static_assert(THREADS <= 1024, "This tile has more columns than a block can have threads.");
};

// What threads pass to each other on a plane. Its cells are the tile widened in i, for the p
// direction, and then the tile widened in j, for q. A flux is laid out to take two loads.
template <class T> struct Exchange {
  Stiffness stiffness[T::FLUX_CELLS];
  struct alignas(16) Pair {
    double x, y;
  } flux_xy[T::FLUX_CELLS];
  double flux_z[T::FLUX_CELLS];

  DEVICE void set_stiffness(int p_cell, int q_cell, Point point) {
    stiffness[p_cell] = horizontal_stiffness(point, STIFFNESS_UNIT);
    stiffness[q_cell] = horizontal_stiffness(swap_directions(point), STIFFNESS_UNIT);
  }

  DEVICE void set_flux(int cell, Vec flux) {
    flux_xy[cell] = Pair{flux.x, flux.y};
    flux_z[cell] = flux.z;
  }

  DEVICE Vec flux_derivative(int cell, int step) const {
    Vec line[5];
    UNROLL
    for (int d = 0; d < 5; d++) {
      Pair pair = flux_xy[cell + (d - REACH) * step];
      line[d] = vec(pair.x, pair.y, flux_z[cell + (d - REACH) * step]);
    }
    return scaled_derivative(line);
  }

  DEVICE Vec second_difference_of(const Vec u[5], int cell, int step) const {
    Stiffness line[5];
    UNROLL
    for (int d = 0; d < 5; d++) line[d] = stiffness[cell + (d - REACH) * step];
    return second_difference(line, u);
  }
};

struct Place {
  int x, y; // from the tile's corner
};

// Of a plane that has the tile and its halo.
template <class T> DEVICE int cell_in_plane(Place p) {
  return p.x + REACH + (p.y + REACH) * T::COLUMNS;
}

// read(f) gives the value of each array of coefficients that the operator has.
template <class T, class Read> DEVICE Medium medium_from(Read read) {
  double v[JACOBIAN - MU] = {};
  UNROLL
  for (int f = 0; f < T::MEDIA; f++) v[f] = read(f);
  return {v[0], v[1], v[2], v[3], v[4], v[5]};
}

// Threads take the rim's columns in order: the two strips beside the tile, then those above and
// below it. If there are `corners`, the next threads take those. The rest repeat their own columns.
template <class T> DEVICE Place rim_place(unsigned thread, int corners = 0) {
  auto outside = [](int n, int size)
                     INLINED_LAMBDA { return n + (n < REACH ? -REACH : size - REACH); };
  if (thread < T::P_RIM)
    return {outside(thread % (2 * REACH), T::WIDTH), (int)(thread / (2 * REACH))};
  if (thread < T::RIM)
    return {(int)((thread - T::P_RIM) % T::WIDTH),
            outside((thread - T::P_RIM) / T::WIDTH, T::HEIGHT)};
  if (thread - T::RIM >= (unsigned)corners)
    return {(int)(thread % T::WIDTH), (int)(thread / T::WIDTH)};
  return {outside(thread % (2 * REACH), T::WIDTH),
          outside((thread - T::RIM) / (2 * REACH), T::HEIGHT)};
}

// What one thread holds. Besides its own column, it may compute the fluxes of one on the rim.
template <class T> struct Terms {
  bool on_rim, rim_along_q;
  int p_cell, q_cell, rim_cell; // in an Exchange
  Point own, rim;               // on the current source; the rim's with its own direction as p
  Vec sums[5];                  // of the targets at offsets -2..2
  Vec second_differences;       // of the last source, which await its fluxes

  // Gives the place of the thread's own column.
  DEVICE Place map_thread(unsigned thread, Place on_the_rim) {
    Place place = {(int)(thread % T::WIDTH), (int)(thread / T::WIDTH)};
    auto in_p = [](Place p) INLINED_LAMBDA { return p.x + REACH + p.y * T::COLUMNS; };
    auto in_q = [](Place p) INLINED_LAMBDA { return T::P_CELLS + p.x + (p.y + REACH) * T::WIDTH; };
    on_rim = thread < T::RIM;
    rim_along_q = thread >= T::P_RIM;
    p_cell = in_p(place);
    q_cell = in_q(place);
    rim_cell = rim_along_q ? in_q(on_the_rim) : in_p(on_the_rim);
    own.geometry = rim.geometry = T::GEOMETRY;
    return place;
  }

  // Cp and Cq go out a plane ahead of the fluxes. Each value of u is then read once, for both its
  // first and its second difference, and need not be held across the barrier.
  DEVICE void publish_stiffness(Exchange<T> &exchange, Point on_the_rim) {
    rim = rim_along_q ? swap_directions(on_the_rim) : on_the_rim;
    exchange.set_stiffness(p_cell, q_cell, own);
    Stiffness of_rim = horizontal_stiffness(rim, STIFFNESS_UNIT);
    if (on_rim) exchange.stiffness[rim_cell] = of_rim;
  }

  // dp, dq and dr are the derivatives of u.
  DEVICE void publish_fluxes(Exchange<T> &exchange, Vec dp, Vec dq, Vec dr) const {
    exchange.set_flux(p_cell, horizontal_flux(own, dq, dr));
    exchange.set_flux(q_cell, horizontal_flux(swap_directions(own), swap_xy(dp), swap_xy(dr)));
  }

  // `across` is u on a line along the rim.
  DEVICE Vec rim_flux(const Vec across[5], Vec dr) const {
    Vec d = scaled_derivative(across);
    return horizontal_flux(rim, rim_along_q ? swap_xy(d) : d, rim_along_q ? swap_xy(dr) : dr);
  }

  // Keeps sx Gp(Cp) u + sy Gq(Cq) u, given the first of the two.
  DEVICE void keep_second_differences(const Exchange<T> &exchange, Vec in_p, Vec along_q[5]) {
    swap_line(along_q);
    Vec in_q = exchange.second_difference_of(along_q, q_cell, T::WIDTH);
    second_differences = add_horizontal(own.sx, in_p, own.sy, in_q, vec_zero());
  }

  // Gives Dp u and Dq u and, on a target, keeps the second differences.
  template <Phase PHASE>
  DEVICE void differentiate(const Exchange<T> &exchange, Vec along_p[5], Vec along_q[5], Vec &dp,
                            Vec &dq) {
    dp = scaled_derivative(along_p);
    Vec in_p = PHASE == TARGET ? exchange.second_difference_of(along_p, p_cell, 1) : vec_zero();
    dq = scaled_derivative(along_q);
    if (PHASE == TARGET) keep_second_differences(exchange, in_p, along_q);
  }

  // Adds all horizontal terms of source n - 1, one barrier after its fluxes went out. They belong
  // to a closure's sum if that source is one of its planes. Gives the sum that is the thread's to
  // pin.
  template <Zone ZONE>
  DEVICE Vec &add_last_source(const Exchange<T> &exchange, int n, Vec &closure_sum) {
    Vec horizontal = add_horizontal(FLUX_FACTOR * own.sx, exchange.flux_derivative(p_cell, 1),
                                    FLUX_FACTOR * own.sy,
                                    exchange.flux_derivative(q_cell, T::WIDTH), second_differences);
    if (ZONE != CLOSURE_ZONE) sums[1] = vec_add(sums[1], horizontal);
    if (ZONE == CLOSURE_ZONE ? n > 0 : ZONE == OVERLAP_ZONE && n == CLOSURE_PLANES)
      closure_sum = vec_add(closure_sum, horizontal);
    return ZONE == CLOSURE_ZONE ? closure_sum : sums[1];
  }

  // Adds the source's centred vertical terms, from its Fr and u along k. A source that is no target
  // has targets on one side only.
  template <Phase PHASE> DEVICE void scatter_centred(Vec fr, const Vec u[5]) {
    RankOne c = vertical_stiffness(own, STIFFNESS_UNIT);
    Vec across = rank_one_mad(c, middle_difference(u), fr), *sum = sums + REACH;
    UNROLL
    for (int side = PHASE == LEADING ? 1 : -1; side <= (PHASE == TRAILING ? -1 : 1); side += 2) {
      Vec far = vertical_far(side, c, fr, u), &far_sum = sum[side + side];
      far_sum = side > 0 ? vec_scale(FAR_SHARE, far) : vec_mad(FAR_SHARE, far, far_sum);
      sum[side] = vec_add(sum[side], near_share(side, far, across));
      if (PHASE == TARGET) *sum = vec_mad(OWN_SHARE, far, *sum);
    }
    pin_and_fence(sums[0], sums[1], sums[2], sums[3], sums[4]);
  }

  // From a closure's planes, only the sums that reach past them are of use.
  template <Zone ZONE> DEVICE void shift_sums() {
    UNROLL
    for (int d = 0; d < 4; d++)
      sums[d] = ZONE == CLOSURE_ZONE && d < REACH ? vec_zero() : sums[d + 1];
  }
};
