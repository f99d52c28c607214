// Pointwise updates on the CPU. Memory bounds them, so a large result is written without being
// read.
#pragma once

#include "stencil/linear_update.h"
#include "stencil/operands.h"
#include <stdint.h>

// To an aligned place, whose line then need not be read first.
POINTWISE void store_past_caches(double *to, real value) {
#if LANES == 8
  _mm512_stream_pd(to, value);
#elif LANES == 4
  _mm256_stream_pd(to, value);
#else
  store(to, value);
#endif
}

POINTWISE void finish_stores(void) {
#if LANES >= 4
  _mm_sfence();
#endif
}

// A result that is read anyway gains nothing, and one that fits a cache should stay there.
static bool should_pass_caches(const LinearUpdate *c) {
  enum { CACHED_POINTS = 1 << 17 };
  for (int n = 0; n < MOST_TERMS; n++)
    if (c->terms[n].field == c->result) return false;
  return c->points > CACHED_POINTS;
}

// All the aligned vectors of the result but perhaps the last of each component.
static void combine_middle(LinearUpdate c) {
  bool passes_caches = should_pass_caches(&c);
  ptrdiff_t vectors = (c.points - (LANES - 1)) / LANES, first[3];
  for (int n = 0; n < 3; n++)
    first[n] = (ptrdiff_t)(-(uintptr_t)(c.result + n * c.points) % sizeof(real) / sizeof(double));
#pragma omp parallel firstprivate(c, first)
  {
#pragma omp for schedule(static) nowait
    for (ptrdiff_t vector = 0; vector < vectors; vector++) {
      UNROLL
      for (int n = 0; n < 3; n++) {
        ptrdiff_t point = first[n] + vector * LANES;
        double *to = c.result + n * c.points + point;
        if (passes_caches)
          store_past_caches(to, combined(&c, n, point));
        else
          store(to, combined(&c, n, point));
      }
    }
    finish_stores();
  }
}

// The vectors at the ends overlap the middle, so they are computed before it changes their inputs.
static const char *combine(const Application *application) {
  const LinearUpdate *c = application->update;
  enum { ENDS = 3 };
  const ptrdiff_t starts[ENDS] = {0, c->points - (ptrdiff_t)2 * LANES, c->points - LANES};
  real ends[3][ENDS];
  for (int n = 0; n < 3; n++)
    for (int end = 0; end < ENDS; end++) ends[n][end] = combined(c, n, starts[end]);
  combine_middle(*c);
  for (int n = 0; n < 3; n++)
    for (int end = 0; end < ENDS; end++)
      store(c->result + n * c->points + starts[end], ends[n][end]);
  return NULL;
}
