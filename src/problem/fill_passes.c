#include "problem/fill_passes.h"
#include <string.h>

// With periodic sides a halo repeats the far side of the grid.
POINTWISE int global_index(const FillArguments *a, int local, int d) {
  int index = a->block.origin[d] + local, points = a->recipe.points[d];
  if (!a->recipe.periodic) return index;
  return index < 0 ? index + points : index >= points ? index - points : index;
}

POINTWISE double sine(const FillArguments *a, int64_t n) {
  return a->sines && n < TABULATED_SINES ? a->sines[n] : sin(0.001 * (double)n);
}

// LLNL's benchmark fills an array of several components as if they were interleaved.
POINTWISE void fill_like_llnl(const FillArguments *a, int c, int64_t offset, int count,
                              double *to) {
  int64_t ni = a->recipe.points[0] + 2 * REACH, nj = a->recipe.points[1] + 2 * REACH;
  int first = c < MU ? U : c >= LU ? LU : c >= METRIC && c < JACOBIAN ? METRIC : c;
  int shared = first == METRIC ? 4 : first == U || first == LU ? 3 : 1;
  offset += (c - first) * ni * nj * (a->recipe.points[2] + 2 * GHOST_PLANES);
  int64_t t = offset / shared, i = t % ni, row = t / ni;
  double sine_j = sine(a, row % nj), sine_k = sine(a, row / nj);
  for (int n = 0, repeat = (int)(offset % shared); n < count; n++) {
    to[n] = sine(a, i) * sine_j * sine_k;
    if (++repeat < shared || n + 1 == count) continue;
    repeat = 0;
    if (++i == ni) {
      i = 0;
      row++;
      sine_j = sine(a, row % nj);
      sine_k = sine(a, row / nj);
    }
  }
}

POINTWISE void fill_earth(const FillArguments *a, int i, int count, int j, int k, double *to) {
  const Earth *e = &a->recipe.earth;
  ptrdiff_t component = a->block.op.component;
  Profiles y = profiles_at(e, j, 1);
  Level level = level_at(e, k);
  for (int n = 0; n < count; n++) {
    Place place = place_at(e, profiles_at(e, i + n, 0), y, level);
    int layer = layer_at(e, place.z);
    Medium m = medium_at(e, place, layer);
    store_vec(to + MU * component + n, component, vec(m.mu, m.lambda, m.m1));
    store_vec(to + (METRIC + 1) * component + n, component, vec(m.m2, m.m3, m.m4));
    to[JACOBIAN * component + n] =
        e->h * e->h * place.zr * (a->recipe.per_density ? e->density[layer] : 1);
  }
}

POINTWISE double stretching(const FillArguments *a, int local, int d) {
  int index = global_index(a, local, d), stored = index + REACH;
  if (a->recipe.fill == ELASTIC) return stretch_at(&a->recipe.earth, index, d);
  if (a->recipe.fill == RANDOM) return random_value(a->recipe.seed, SX + d, stored);
  return (stored + d * (a->recipe.points[0] + 2.0 * REACH)) / 1000;
}

// Points whose global indices follow one another from (i, j, k).
POINTWISE void fill_stretch_of_row(const FillArguments *a, int i, int count, int j, int k,
                                   double *to) {
  const Recipe *r = &a->recipe;
  int64_t offset = i + REACH +
                   (r->points[0] + 2 * REACH) *
                       (j + REACH + (int64_t)(r->points[1] + 2 * REACH) * (k + GHOST_PLANES));
  ROLLED
  for (int c = a->components.first; c < a->components.first + a->components.count; c++) {
    double *values = to + c * a->block.op.component;
    if (r->fill == SW4CK)
      fill_like_llnl(a, c, offset, count, values);
    else if (r->fill == RANDOM || c < MU || c >= LU)
      for (int n = 0; n < count; n++) values[n] = random_value(r->seed, c, offset + n);
    else if (c == MU)
      fill_earth(a, i, count, j, k, to);
  }
}

POINTWISE void fill_arrays_run(const FillArguments *a, int i, int count, int j, int k,
                               Totals *totals) {
  (void)totals;
  const Operands *op = &a->block.op;
  if (a->components.first == U && k == 0) {
    for (int n = i; j == 0 && n < i + count; n++) ((double *)op->sx)[n] = stretching(a, n, 0);
    if (i == -REACH) ((double *)op->sy)[j] = stretching(a, j, 1);
  }
  for (int end = i + count; i < end; i += count) {
    int global = global_index(a, i, 0);
    count = a->recipe.periodic ? min_int(end - i, a->recipe.points[0] - global) : end - i;
    fill_stretch_of_row(a, global, count, global_index(a, j, 1), k,
                        a->block.arrays + offset_of(op, i, j, k));
  }
}
DEFINE_PASS(fill_arrays, FillArguments, false)

POINTWISE void measure_lu_run(const Block *b, int i, int count, int j, int k, Totals *totals) {
  const double *row = b->op.lu + offset_of(&b->op, i, j, k);
  for (int n = 0; n < count; n++) {
    Vec v = load_vec(row + n, b->op.component);
    totals->sum[0] += v.x * v.x;
    totals->sum[1] += v.y * v.y;
    totals->sum[2] += v.z * v.z;
    totals->max[0] = larger(totals->max[0], larger(v.x, larger(v.y, v.z)));
    totals->max[1] = larger(totals->max[1], larger(-v.x, larger(-v.y, -v.z)));
  }
}
DEFINE_PASS(measure_lu, Block, true)

POINTWISE void hash_lu_run(const Block *b, int i, int count, int j, int k, Totals *totals) {
  const double *row = b->op.lu + offset_of(&b->op, i, j, k);
  uint64_t position = scramble(scramble(k) + b->origin[1] + j) + b->origin[0] + i;
  for (int n = 0; n < count; n++) {
    uint64_t hash = position + n, bits;
    for (int c = 0; c < 3; c++) {
      memcpy(&bits, row + n + c * b->op.component, sizeof bits);
      hash = scramble(hash ^ bits);
    }
    totals->sum[0] += (int)(hash >> 48); // 16 bits: sums of 2^37 of them are exact
  }
}
DEFINE_PASS(hash_lu, Block, true)

POINTWISE void extract_lu_run(const ExtractArguments *a, int i, int count, int j, int k,
                              Totals *totals) {
  (void)totals;
  const int *first = a->box.first, *size = a->box.count;
  double *to =
      a->to + (i - first[0]) + size[0] * (j - first[1] + (ptrdiff_t)size[1] * (k - first[2]));
  for (int n = 0; n < count; n++)
    store_vec(to + n, (ptrdiff_t)size[0] * size[1] * size[2],
              load_vec(a->op.lu + offset_of(&a->op, i + n, j, k), a->op.component));
}
DEFINE_PASS(extract_lu, ExtractArguments, false)
