// `real` is the number type of the formulas: a double, or LANES doubles that are neighbours in i.
//
// Builds turn off the compiler's own contraction, so products fuse only where mad() says so. A
// point then gets the same bits in whichever tile, lane or rank computes it.
#pragma once

#include "base/portable.h"
#include <stddef.h>

#ifndef LANES
#define LANES 1
#endif

#if LANES > 1
typedef double real __attribute__((vector_size(8 * LANES)));
typedef double unaligned_real __attribute__((vector_size(8 * LANES), aligned(8)));
#define splat(x) ((x) - (real){0})
POINTWISE real load(const double *from) { return *(const unaligned_real *)from; }
POINTWISE void store(double *to, real value) { *(unaligned_real *)to = value; }
#else
#ifndef REAL
#define REAL double
#endif
typedef REAL real;
typedef double unaligned_real;
#define splat(x) (x)
POINTWISE real load(const double *from) { return *from; }
POINTWISE void store(double *to, real value) { *to = (double)value; }
#endif

#if LANES == 8
#include <immintrin.h>
#define mad(a, b, c) (real) _mm512_fmadd_pd(splat(a), splat(b), splat(c))
#elif LANES == 4
#include <immintrin.h>
#define mad(a, b, c) (real) _mm256_fmadd_pd(splat(a), splat(b), splat(c))
#elif LANES == 2 && defined(__aarch64__)
#include <arm_neon.h>
#define mad(a, b, c) (real) vfmaq_f64(splat(c), splat(a), splat(b))
#elif defined(__HIP__) || defined(__CUDACC__)
#define mad(a, b, c) fma((double)(a), (double)(b), (double)(c))
#else
#define mad(a, b, c) ((a) * (b) + (c))
#endif

typedef struct {
  real x, y, z;
} Vec;

POINTWISE Vec vec(real x, real y, real z) {
  Vec v = {x, y, z};
  return v;
}
POINTWISE Vec vec_zero(void) { return vec(splat(0.0), splat(0.0), splat(0.0)); }
POINTWISE Vec vec_add(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
POINTWISE Vec vec_sub(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
POINTWISE Vec vec_scale(real s, Vec v) { return vec(s * v.x, s * v.y, s * v.z); }
POINTWISE Vec vec_mad(real s, Vec v, Vec add) {
  return vec(mad(s, v.x, add.x), mad(s, v.y, add.y), mad(s, v.z, add.z));
}
POINTWISE real vec_dot(Vec a, Vec b) { return mad(a.x, b.x, mad(a.y, b.y, a.z * b.z)); }
POINTWISE Vec swap_xy(Vec v) { return vec(v.y, v.x, v.z); }

POINTWISE Vec load_vec(const double *from, ptrdiff_t component) {
  return vec(load(from), load(from + component), load(from + 2 * component));
}

POINTWISE void store_vec(double *to, ptrdiff_t component, Vec v) {
  store(to, v.x);
  store(to + component, v.y);
  store(to + 2 * component, v.z);
}
