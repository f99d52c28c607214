// What the pipeline keeps in shared memory, and how a thread finds its way in it.
//
// Planes of u pass through one ring, and planes of the coefficients through another. Both run on
// from job to job. Each slot has an mbarrier, which TMA completes when the plane has landed.
#pragma once

#include "kernels/gpu/closure.h"
#include "kernels/gpu/hopper.h"
#include "kernels/gpu/pipeline/work.h"

enum { U_ARRAY, MU_ARRAY, LAMBDA_ARRAY, METRIC_ARRAY, ARRAYS };
constexpr int WARP = 32, HELPERS = 4 * WARP;
constexpr unsigned JOB_BATCH = 8; // jobs that a block works out at a time

// TMA fetches from multiples of 16 bytes only, which every other row of odd length misses. A SKEWED
// plane therefore comes as two boxes, of its even rows and of its odd ones, and its values land up
// to two places further right.
template <Geometry GEOMETRY, bool SPARSE, bool SKEWED_>
struct PipelineTile : Tile<TILE_SIZE, TILE_SIZE, GEOMETRY, SPARSE> {
  static constexpr bool SKEWED = SKEWED_;
  static constexpr int BOXES = SKEWED ? 2 : 1, BOX_ROWS = (TILE_SIZE + 2 * REACH) / BOXES;
  static constexpr int PITCH = TILE_SIZE + 2 * REACH + 2 * SKEWED;
  static constexpr int BOX_CELLS = (PITCH * BOX_ROWS + 15) / 16 * 16; // boxes start on 128 bytes
  static constexpr int CELLS = BOXES * BOX_CELLS;
  // As many as fit in 227 KB. The bottom closure needs ten planes of u at once.
  static constexpr int MEDIUM_SLOTS = GEOMETRY == CARTESIAN ? 5 : 3;
  static constexpr int U_SLOTS = (GEOMETRY == CARTESIAN ? 14 : 12) - 2 * SKEWED;
};

struct PipelineArguments {
  TensorMap maps[ARRAYS][2]; // for skewed planes, of an array's even rows and of its odd ones
  Operands op;
  double *lu[3];
  const double *target_inputs[8]; // the components that a target's plane needs besides its sum
  int target_input_count;
  Work work;
  int plane_rows, component_rows;
  int misaligned; // a bit for each component that starts between two multiples of 16 bytes
  bool has_resident_tables;
  TableSource<Tables[2]> tables;
};

template <class T> struct Stages {
  double u[T::U_SLOTS][3][T::CELLS];
  double medium[T::MEDIUM_SLOTS][T::MEDIA][T::CELLS];
  Exchange<T> exchanges[2]; // for even and odd visits, so that one barrier a plane is enough
  Tables tables[2];
  struct alignas(16) Stretch {
    double sz, over_sz;
  } stretch[2];            // of a Cartesian source, beside its exchange
  Job jobs[2 * JOB_BATCH]; // a ring, by round
  Mbarrier landed[T::U_SLOTS + T::MEDIUM_SLOTS];
  Mbarrier exchanged; // every warp has given its fluxes of a source, and read all it needs of it

  DEVICE Job job_of(unsigned round) const { return jobs[round % (2 * JOB_BATCH)]; }

  // A job takes many divisions to work out, so threads do that side by side.
  DEVICE void plan_jobs(const PipelineArguments &a, unsigned first_round, unsigned thread) {
    unsigned round = first_round + thread;
    if (thread < JOB_BATCH)
      jobs[round % (2 * JOB_BATCH)] = a.work.job(a.op, blockIdx.x + round * gridDim.x);
  }
};

// A slot of a ring, and the phase of its mbarrier.
template <int SLOTS> struct RingPlace {
  int slot, phase;

  DEVICE RingPlace operator+(int offset) const {
    int moved = slot + offset;
    bool wraps = offset > 0 ? moved >= SLOTS : moved < 0;
    return {!wraps ? moved : offset > 0 ? moved - SLOTS : moved + SLOTS, phase ^ wraps};
  }
};

// Five cells in a row or a column of a plane.
struct Line {
  int centre, next, two_steps;

  DEVICE int cell(int offset) const {
    return offset % 2 ? next + (offset - 1) / 2 * two_steps : centre + offset / 2 * two_steps;
  }
};

// Where a warp is in its march. Warps of both roles pass through the same sources.
template <class T> struct Cursor {
  const PipelineArguments &a;
  Stages<T> &stages;
  Job job;
  int n; // the source
  RingPlace<T::U_SLOTS> u_place;
  RingPlace<T::MEDIUM_SLOTS> medium_place;
  int parity; // of the number of visits so far

  DEVICE Exchange<T> &exchange() const { return stages.exchanges[parity]; }

  DEVICE void advance() {
    n++;
    u_place = u_place + 1;
    medium_place = medium_place + 1;
    parity ^= 1;
  }

  // A job has one more plane of u before its sources, and one after them: its ghost planes.
  DEVICE bool start_job(unsigned round) {
    job = stages.job_of(round);
    n = job.first_source;
    u_place = u_place + 2;
    return job.exists();
  }

  DEVICE void await_u(int offset) const {
    auto place = u_place + offset;
    mbarrier_wait(&stages.landed[place.slot], place.phase);
  }

  DEVICE void await_medium() const {
    mbarrier_wait(&stages.landed[T::U_SLOTS + medium_place.slot], medium_place.phase);
  }

  DEVICE int cell_of(Place p) const {
    int row = p.y + REACH;
    if (!T::SKEWED) return cell_in_plane<T>(p);
    return p.x + REACH + (row >> 1) * T::PITCH + (row & 1) * (T::BOX_CELLS + (a.op.row & 1));
  }

  DEVICE Line line_at(Place p, bool along_j) const {
    if (!along_j) return {cell_of(p), cell_of(p) + 1, 2};
    return {cell_of(p), cell_of({p.x, p.y + 1}), 2 / T::BOXES * T::PITCH};
  }

  // Of the plane `offset` from the source. Every other component of an array has the same shift.
  DEVICE int shift_of(int field, int offset) const {
    if (field == U + 2 || field >= METRIC + 2) field -= 2;
    return T::SKEWED & ((a.misaligned >> field) + (n + (offset & 1)) * (unsigned)a.op.plane);
  }

  DEVICE Vec read_u(int cell, int offset) const {
    const auto &u = stages.u[(u_place + offset).slot];
    return vec(u[0][cell + shift_of(U, offset)], u[1][cell + shift_of(U + 1, offset)],
               u[2][cell + shift_of(U + 2, offset)]);
  }

  DEVICE void read_line(Vec u[5], Line line) const {
    UNROLL
    for (int d = 0; d < 5; d++) u[d] = read_u(line.cell(d - REACH), 0);
  }

  DEVICE void read_down(Vec u[5], int cell) const {
    UNROLL
    for (int d = 0; d < 5; d++) u[d] = read_u(cell, d - REACH);
  }

  DEVICE Point read_point(int cell, double sx, double sy, typename Stages<T>::Stretch z) const {
    Medium m = medium_from<T>([&](int f) INLINED_LAMBDA {
      return stages.medium[medium_place.slot][f][cell + shift_of(MU + f, 0)];
    });
    if (T::HAS_METRIC) return make_point(m, sx, sy, 1);
    return cartesian_point(m.mu, m.lambda, vec(sx, sy, z.sz), z.over_sz, 1);
  }

  // A column past the grid's edge takes the nearest that is stored.
  DEVICE double sx_at(Place p) const { return a.op.sx[min_int(job.i + p.x, a.op.nx + 1)]; }
  DEVICE double sy_at(Place p) const { return a.op.sy[min_int(job.j + p.y, a.op.ny + 1)]; }
};
