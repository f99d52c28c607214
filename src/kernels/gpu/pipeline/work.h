// How the pipeline shares out its work. A job is a tile's whole column, or a piece of it, and the
// blocks take the jobs in turn. A job is always marched downward, so the order of every sum is the
// same however a grid is tiled, cut or split.
#pragma once

#include "kernels/gpu/runtime.h"
#include "stencil/pieces.h"

constexpr int TILE_SIZE = 16; // in i and in j

struct alignas(8) Job {
  int i, j;                         // the tile's corner
  int first, end;                   // its targets
  int first_source, end_of_sources; // two more at each end that has no closure

  DEVICE bool exists() const { return end > 0; }
  DEVICE bool has_top() const { return first_source == first; }
  DEVICE bool has_bottom() const { return end_of_sources == end; }
  DEVICE bool is_target(int n) const { return n >= first && n < end; }
};

struct Work {
  Span box[2], hole[2]; // the tiles in i and j: those of the box that are not in the hole
  int early_jobs, early_pieces;
  int jobs, late_pieces; // the last tiles are cut finer, so that all blocks end together

  DEVICE Job job(const Operands &op, int number) const {
    if (number >= jobs) return {};
    bool is_late = number >= early_jobs;
    unsigned pieces = is_late ? late_pieces : early_pieces, n = number - is_late * early_jobs;
    unsigned tile = n / pieces + is_late * (early_jobs >> (early_pieces - 1)), width = box[0].count;
    unsigned above = hole[1].first * width, beside = width - hole[0].count;
    if (hole[0].count && tile >= above) {
      int rows = beside ? min_int((tile - above) / beside, hole[1].count) : hole[1].count;
      tile += rows * hole[0].count;
      if (rows < hole[1].count && (int)(tile % width) >= hole[0].first) tile += hole[0].count;
    }
    unsigned piece = n % pieces, shortest = op.nz / pieces, longer = op.nz % pieces;
    int first = piece * shortest + min_int(piece, longer),
        end = first + shortest + (piece < longer);
    return {(box[0].first + (int)(tile % width)) * TILE_SIZE,
            (box[1].first + (int)(tile / width)) * TILE_SIZE,
            first,
            end,
            op.closed[TOP] && first == 0 ? first : first - REACH,
            op.closed[BOTTOM] && end == op.nz ? end : end + REACH};
  }
};

// The tiles of one direction that read no pending halo.
inline Span inner_tiles(int points, const bool pending[2]) {
  int end = pending[1] ? max_int(points - REACH, 0) / TILE_SIZE : ceil_div(points, TILE_SIZE);
  int first = (int)pending[0];
  return {first, max_int(end - first, 0)};
}

inline Work plan_work(const Operands &op, const Part &part, int blocks) {
  Work work = {};
  for (int d = 0; d < 2; d++) {
    int points = d == 0 ? op.nx : op.ny;
    Span inner = inner_tiles(points, part.pending[d]);
    work.box[d] = part.tiles == INNER_TILES ? inner : Span{0, ceil_div(points, TILE_SIZE)};
    if (part.tiles == OUTER_TILES) work.hole[d] = inner;
  }
  int tiles = work.box[0].count * work.box[1].count - work.hole[0].count * work.hole[1].count;
  // There are registers for one closure at a time, so no source may feed both.
  bool closures_overlap = op.closed[TOP] && op.closed[BOTTOM] && op.nz < 2 * CLOSURE_REACH;
  work.early_pieces = closures_overlap ? 2 : 1;
  work.early_jobs = (tiles - tiles % blocks) * work.early_pieces;
  enum { START_COST = 3 }; // in planes, of the sources before and after a piece
  Cutting cutting = {op.nz, CLOSURE_PLANES, min_int(op.nz / CLOSURE_PLANES, blocks), START_COST, 0};
  work.late_pieces = max_int(best_pieces(cutting, tiles % blocks, blocks), work.early_pieces);
  work.jobs = work.early_jobs + tiles % blocks * work.late_pieces;
  return work;
}
