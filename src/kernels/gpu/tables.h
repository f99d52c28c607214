// A closure's tables as the GPU's marches take them, and where a kernel finds them.
#pragma once

#include "kernels/gpu/primitives.h"
#include "stencil/closure.h"
#include "stencil/march.h"

// In the units of march.h. A closure's sums rotate by one slot on each of its six planes, and the
// tables of those sources are rotated to match.
struct Tables {
  Closure closure;                                     // with A as [m][slot][q]
  double flux_weights[CLOSURE_PLANES][CLOSURE_PLANES]; // B as [m][slot]
};

// `direction` is -1 for a march towards the boundary, in which Dr changes sign.
POINTWISE void rotate_pair(Tables *tables, const Closure *closure, double direction, int k, int q) {
  auto slot_of = [k](int m) { return k - m - 1 + (k > m ? 0 : CLOSURE_PLANES); };
  if (q == 0) tables->closure.ghost[k] = SECOND_TABLE_UNIT * closure->ghost[k];
  tables->closure.first[k][q] = direction * DERIVATIVE_UNIT * closure->first[k][q];
  if (q < CLOSURE_PLANES) tables->flux_weights[q][slot_of(q)] = flux_weight(&tables->closure, k, q);
  for (int m = 0; m < CLOSURE_REACH; m++)
    tables->closure.second[m][m < CLOSURE_PLANES ? slot_of(m) : k][q] =
        SECOND_TABLE_UNIT * closure->second[m][k][q];
}

inline void rotate_tables(Tables &tables, const Closure &closure, double direction = 1) {
  FOR_EACH_PAIR(k, q) { rotate_pair(&tables, &closure, direction, k, q); }
}

// Both sides' tables in device memory, in the form of each kind of kernel.
struct ResidentTables {
  Closure closures[2];
  Tables from_both_ends[2], marching_down[2];
  int are_sparse, are_dense; // one of the two is set
  int has_short_first_row[2];
};

// Tables travel in a kernel's arguments, which need no device memory, unless they are resident.
template <class Value> struct TableSource {
  union {
    Value given;
    struct {
      const Value *resident;
      const int *runs_if; // a flag beside them; the kernel does nothing unless it is set
    };
  };

  void point_at(const Value *tables, const Application *application, bool skips_zeros) {
    const ResidentTables *all = application->resident;
    resident = tables;
    runs_if = !application->lets_device_choose ? nullptr
              : skips_zeros                    ? &all->are_sparse
                                               : &all->are_dense;
  }

  DEVICE bool are_for_another_kernel(bool is_resident) const {
    return is_resident && runs_if && !*in_constant_memory(runs_if);
  }

  DEVICE const Value *address(bool is_resident) const {
    return in_constant_memory(is_resident ? resident : &given);
  }
};
