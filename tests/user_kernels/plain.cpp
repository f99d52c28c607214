// A variant in C++ for the CPU alone, in two launches.
#include "kernels/user.h"

template <bool CLOSED> static const char *apply(const Application *application) {
  const Operands *op = application->op;
  for (int k = 0; k < op->nz; k++) {
    int side = holds(planes_of(op, BOTTOM_PLANES), k) ? BOTTOM : TOP;
    if (holds(planes_of(op, CENTRED_PLANES), k) == CLOSED) continue;
    for (int n = 0; n < op->nx * op->ny; n++) {
      Site site = site_at(op, &application->closures[side], side, n % op->nx, n / op->nx, k);
      update_point(op, offset_of(op, site.i, site.j, k), classic_terms(site, CLOSED), 1);
    }
  }
  return nullptr;
}

REGISTER_VERSIONS(plain, VERSION(plain, BLOCKS(1, 1, 1, 1), LAUNCH(apply<true>, closures),
                                 LAUNCH(apply<false>, centred)))
