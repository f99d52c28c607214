#include "domain/halo_passes.h"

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
    for (int x = n % p->width, y = n / p->width; n < end; n++) {
      double *value = field + offset_of(&a->op, p->i + x, p->j + y, 0);
      if (a->move == PACK)
        buffer[n] = *value;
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
