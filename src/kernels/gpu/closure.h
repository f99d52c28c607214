// The arithmetic of a closure: six sums, fed by eight sources.
//
// Registers cannot be indexed, so the sums rotate by one slot on each of the six planes, which
// keeps that plane's own sum last. The tables are rotated to match.
#pragma once

#include "kernels/gpu/tables.h"
#include "kernels/gpu/terms.h"

// A bit for the slot of each of these planes, once the sums have rotated for source n.
DEVICE unsigned slots_of(Span planes, int n, bool is_rotated) {
  unsigned slots = 0;
  UNROLL
  for (int slot = 0; slot < CLOSURE_PLANES; slot++)
    slots |= holds(planes, is_rotated ? (slot + n + 1) % CLOSURE_PLANES : slot) << slot;
  return slots;
}

// What one source gives a closure: its Cr and Fr, and u on the eight planes.
struct ClosureSource {
  int n;
  RankOne c;
  Vec fr;
  const Vec *column;
};

struct ClosureSums {
  Vec sums[CLOSURE_PLANES];

  DEVICE Vec &last() { return sums[CLOSURE_PLANES - 1]; }

  DEVICE void start(const Tables &tables, Point on_boundary, Vec ghost) {
    Vec outside = rank_one_mad(vertical_stiffness(on_boundary, STIFFNESS_UNIT), ghost, vec_zero());
    UNROLL
    for (int k = 0; k < CLOSURE_PLANES; k++) sums[k] = vec_scale(tables.closure.ghost[k], outside);
  }

  // The sum that comes to `slot` when all move SHIFT slots down.
  template <int SHIFT> DEVICE Vec shifted_to(int slot) const {
    return sums[(slot + SHIFT + CLOSURE_PLANES) % CLOSURE_PLANES];
  }

  template <int SHIFT> DEVICE void rotate() {
    const ClosureSums before = *this;
    UNROLL
    for (int slot = 0; slot < CLOSURE_PLANES; slot++) {
      sums[slot] = before.shifted_to<SHIFT>(slot);
      pin_and_fence(sums[slot]);
    }
  }

  // Adds the shares of one block of the tables. Each sum also moves SHIFT slots down.
  template <bool IS_ROTATED, int SHIFT>
  DEVICE void add_block(const Tables &tables, const ClosureSource &source, unsigned slots,
                        Span part) {
    struct Row {
      double values[CLOSURE_REACH];
    };
    const Row *rows = (const Row *)tables.closure.second[source.n];
    Row row = rows[0];
    const ClosureSums before = *this;
    UNROLL
    for (int slot = 0; slot < CLOSURE_PLANES; slot++) {
      if (!(slots >> slot & 1)) {
        if (slot + 1 < CLOSURE_PLANES) row = rows[slot + 1];
        continue;
      }
      Vec sum = before.shifted_to<SHIFT>(slot);
      double weight = IS_ROTATED ? tables.flux_weights[source.n][slot]
                                 : flux_weight(&tables.closure, slot, source.n);
      Vec s = table_part(row.values, part, source.column);
      // On AMD the next row is loaded into the same SGPRs, during the rest of this slot's work.
      pin_and_fence(s);
      if (slot + 1 < CLOSURE_PLANES) row = rows[slot + 1];
      schedule_barrier();
      // Cr's diagonal part is applied source by source, since there are no registers to keep eight.
      sums[slot] = add_closure_share(source.c, along_a(source.c, s), weight, source.fr,
                                     vec_mad(source.c.diagonal, s, sum));
      pin_and_fence(sums[slot]);
    }
  }

  // Sparse tables have code for each source. That adds in place, after the rotation, or the sums
  // would need two sets of registers. It indexes the tables by n, or every source's entries would
  // be loaded before the loop. For less code, sources 2 and 7 may run that of 3 and 6, whose blocks
  // hold theirs. A march towards the boundary rotates by a SHIFT of -1. A rotating source lies in
  // FIRST..END.
  template <Zone ZONE, bool SPARSE, bool IS_COMPACT = false, int SHIFT = 1, int FIRST = 0,
            int END = CLOSURE_PLANES>
  DEVICE void add(const Tables &tables, const ClosureSource &source) {
    constexpr bool ROTATES = ZONE == CLOSURE_ZONE;
    if constexpr (SPARSE) {
      if (ROTATES) rotate<SHIFT>();
      auto code_of = [](int m) INLINED_LAMBDA { return IS_COMPACT ? m + (m == 2) - (m == 7) : m; };
      with_constant<ROTATES ? FIRST : CLOSURE_PLANES, ROTATES ? END : CLOSURE_REACH>(
          code_of(source.n), [&](int m) INLINED_LAMBDA {
            if (code_of(m) == m)
              add_block<ROTATES, 0>(tables, source, slots_of(sparse_block(m).k, m, ROTATES),
                                    sparse_block(m).q);
          });
    } else {
      add_block<ROTATES, ROTATES * SHIFT>(tables, source, ~0U, dense_block().q);
    }
  }
};
