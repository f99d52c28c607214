#include "domain/halo_passes.h"

POINTWISE int wrapping(int index, int points) {
  return index < 0 ? points : index >= points ? -points : 0;
}

POINTWISE void move_halos_run(const HaloArguments *a, int column, int count, int component,
                              int plane, Totals *totals) {
  (void)totals;
  double *field = a->field + component * a->op.component + (a->planes.first + plane) * a->op.plane;
  ROLLED
  for (int patch = 0; patch < a->patch_count; patch++) {
    // A pointer that walked the patches would make a GPU copy them all to scratch.
    const Patch *p = &a->patches[patch];
    int size = p->width * p->height, n = max_int(column - p->before, 0),
        end = min_int(column + count - p->before, size);
    if (n >= end) continue;
    double *buffer = p->buffer + ((ptrdiff_t)component * a->planes.count + plane) * size;
    ptrdiff_t to_far_side =
        offset_of(&a->op, wrapping(p->i, a->op.nx), wrapping(p->j, a->op.ny), 0);
    for (int x = n % p->width, y = n / p->width; n < end; n++) {
      double *value = field + offset_of(&a->op, p->i + x, p->j + y, 0);
      if (a->move == PACK)
        buffer[n] = *value;
      else if (a->move == WRAP)
        *value = value[to_far_side];
      else
        *value = a->move == UNPACK ? buffer[n] : NAN;
      if (++x == p->width) {
        x = 0;
        y++;
      }
    }
  }
}
DEFINE_PASS(move_halos, HaloArguments, false)
