// How a finished sum of a GPU's march reaches lu.
#pragma once

#include "kernels/gpu/terms.h"

// A reciprocal takes less than a division on a GPU.
template <class T> DEVICE Vec change_for(const Operands &op, Vec sum, double j_or_sz) {
  Epilogue epilogue = epilogue_of(&op, T::GEOMETRY, T::HAS_METRIC ? 1 : 1 / SUM_UNIT);
  return change_of_lu(epilogue, T::GEOMETRY, T::HAS_METRIC ? SUM_UNIT * j_or_sz : j_or_sz, sum);
}

// AMD's atomic additions are not safe on every kind of memory, so there it is a load and a store.
DEVICE void write_lu(sw4ck_update update, double *x, double *y, double *z, Vec change) {
  if (update == SW4CK_ASSIGN) return update_lu(update, LOADS_FIRST, x, y, z, change, 1);
  add_in_cache(x, change.x);
  add_in_cache(y, change.y);
  add_in_cache(z, change.z);
}
