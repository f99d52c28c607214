#include "problem/fill_passes.h"

// Points of a row whose global offsets follow one another.
typedef struct {
  ptrdiff_t at;
  int64_t offset;
  int count;
} Stretch;

// The first of the `count` points from (i, j, k), as far as a periodic side.
POINTWISE Stretch stretch_from(const FillArguments *a, int i, int count, int j, int k) {
  const Recipe *r = &a->recipe;
  int x = wrapped_index(r, a->origin[0] + i, 0), y = wrapped_index(r, a->origin[1] + j, 1);
  Stretch s = {offset_of(&a->op, i, j, k), global_offset(r, x, y, a->origin[2] + k),
               r->periodic ? min_int(count, r->points[0] - x) : count};
  return s;
}

// LLNL's benchmark fills an array of several components as if they were interleaved.
POINTWISE void sines_along(const FillArguments *a, FieldLayout field, int component, Stretch s) {
  int64_t ni = a->recipe.points[0] + 2 * REACH, nj = a->recipe.points[1] + 2 * REACH;
  int64_t offset = s.offset + component * ni * nj * (a->recipe.points[2] + 2 * GHOST_PLANES);
  int64_t t = offset / field.components, i = t % ni, row = t / ni;
  int repeat = (int)(offset % field.components);
  double *to = field.values + component * a->op.component + s.at;
  for (int n = 0; n < s.count; i = 0, row++) {
    double sine_j = a->sines[row % nj], sine_k = a->sines[row / nj];
    for (; n < s.count && i < ni; n++) {
      to[n] = a->sines[i] * sine_j * sine_k;
      if (++repeat < field.components) continue;
      repeat = 0;
      i++;
    }
  }
}

POINTWISE void random_along(const FillArguments *a, Field name, FieldLayout field, int component,
                            Stretch s) {
  double *to = field.values + component * a->op.component + s.at;
  int stream = field.first_stream + component;
  if (a->recipe.fill == NOISE && is_signed_noise(name, component))
    for (int n = 0; n < s.count; n++) to[n] = signed_value(a->recipe.seed, stream, s.offset + n);
  else
    for (int n = 0; n < s.count; n++) to[n] = random_value(a->recipe.seed, stream, s.offset + n);
}

POINTWISE void fill_row(const FillArguments *a, bool with_sines, int i, int count, int j, int k) {
  for (int done = 0; done < count;) {
    Stretch s = stretch_from(a, i + done, count - done, j, k);
    done += count == 1 ? 1 : s.count;
    if (count == 1) s.count = 1; // lets a GPU's compiler drop the loops
    ROLLED
    for (int name = 0; name < FIELDS; name++) {
      FieldLayout field = a->fields[name];
      if (!field.values) continue;
      ROLLED
      for (int c = 0; c < field.components; c++)
        if (with_sines)
          sines_along(a, field, c, s);
        else
          random_along(a, (Field)name, field, c, s);
    }
  }
}

POINTWISE void fill_sines_run(const FillArguments *a, int i, int count, int j, int k,
                              Totals *totals) {
  (void)totals;
  fill_row(a, true, i, count, j, k);
}
DEFINE_PASS(fill_sines, FillArguments, false)

POINTWISE void fill_random_run(const FillArguments *a, int i, int count, int j, int k,
                               Totals *totals) {
  (void)totals;
  fill_row(a, false, i, count, j, k);
}
DEFINE_PASS(fill_random, FillArguments, false)

POINTWISE void fill_earth_run(const FillArguments *a, int i, int count, int j, int k,
                              Totals *totals) {
  (void)totals;
  const Earth *e = &a->recipe.earth;
  const Operands *op = &a->op;
  EACH_POINT(op) {
    Place place = place_in(e, &a->terrain, i, j, k);
    int layer = layer_at(e, place.z);
    Medium m = medium_at(e, place, layer);
    ((double *)op->mu)[at] = m.mu;
    ((double *)op->lambda)[at] = m.lambda;
    if (op->geometry == CARTESIAN) continue;
    ((double *)op->metric)[at] = m.m1;
    store_vec((double *)op->metric + op->component + at, op->component, vec(m.m2, m.m3, m.m4));
    ((double *)op->jacobian)[at] =
        e->h * e->h * place.zr * (a->recipe.per_density ? e->density[layer] : 1);
  }
}
DEFINE_PASS(fill_earth, FillArguments, false)
