// Passes: simple loops over a box of points, written once for every back end.
//
// A file of passes is compiled twice, as C and as GPU code. For a pass `name` it defines
//   POINTWISE void name_run(const Arguments *, int i, int count, int j, int k, Totals *)
// which handles `count` points of a row: the whole row on the CPU, one point on a GPU.
#pragma once

#include "base/failure.h"
#include "device/device.h"
#include <math.h>

typedef struct {
  int first[3], count[3];
} Box;

POINTWISE Box box_of(int nx, int ny, int nz) {
  Box box = {{0, 0, 0}, {nx, ny, nz}};
  return box;
}

// For a pass's row: `at` is each point's offset in the operands, and i follows it.
#define EACH_POINT(op)                                                                             \
  for (ptrdiff_t at = offset_of(op, i, j, k), end = at + count; at < end; at++, i++)

enum { SUMS = 3, MAXIMA = 2 };
typedef struct {
  double sum[SUMS], max[MAXIMA];
} Totals;

POINTWISE Totals no_totals(void) {
  Totals totals = {{0, 0, 0}, {-HUGE_VAL, -HUGE_VAL}};
  return totals;
}

POINTWISE void merge_totals(Totals *into, const Totals *other) {
  for (int n = 0; n < SUMS; n++) into->sum[n] += other->sum[n];
  for (int n = 0; n < MAXIMA; n++) into->max[n] = larger(into->max[n], other->max[n]);
}

#ifdef SW4CK_GPU
#define ON_THE_DEVICE(name) (device->is_gpu ? name##_on_gpu : name##_on_cpu)
#else
#define ON_THE_DEVICE(name) name##_on_cpu
#endif

// Declares name(), which runs on the device in use. It waits only if it has totals to give.
#define DECLARE_PASS(name, Arguments)                                                              \
  C_LINKAGE Totals name##_on_cpu(const Arguments *arguments, Box box);                             \
  C_LINKAGE Totals name##_on_gpu(const Arguments *arguments, Box box);                             \
  static inline Totals name(const Arguments *arguments, Box box) {                                 \
    return ON_THE_DEVICE(name)(arguments, box);                                                    \
  }

#ifdef __cplusplus
#include "device/gpu_pass.h"
#else
// Threads' totals are merged in order, so a run repeats to the bit.
// clang-format off
#define DEFINE_PASS(name, Arguments, has_totals)                                                   \
  Totals name##_on_cpu(const Arguments *arguments, Box box) {                                      \
    Totals all = no_totals();                                                                      \
    if (failure.code) return all;                                                                  \
    _Pragma("omp parallel if (is_worth_threads(box))") {                                                                      \
      const Arguments own = *arguments;                                                            \
      Totals totals = no_totals();                                                                 \
      _Pragma("omp for collapse(2) schedule(static) nowait")                                       \
      for (int k = box.first[2]; k < box.first[2] + box.count[2]; k++)                             \
        for (int j = box.first[1]; j < box.first[1] + box.count[1]; j++) {                         \
          Totals row = no_totals();                                                                \
          name##_run(&own, box.first[0], box.count[0], j, k, &row);                                \
          merge_totals(&totals, &row);                                                             \
        }                                                                                          \
      if (has_totals) merge_in_order(&all, &totals);                                               \
    }                                                                                              \
    return all;                                                                                    \
  }
// clang-format on

#include <omp.h>
static inline bool is_worth_threads(Box box) {
  return box.count[1] * (long)box.count[2] > 1 && !omp_in_parallel();
}
static inline void merge_in_order(Totals *all, const Totals *own) {
  int threads = omp_get_num_threads();
#pragma omp for ordered schedule(static, 1)
  for (int thread = 0; thread < threads; thread++) {
#pragma omp ordered
    merge_totals(all, own);
  }
}
#endif
