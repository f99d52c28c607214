// Calls the routines as SW4 does, on random arrays, and prints a weighted sum of all of each
// lu. Linked with SW4's own routines, it printed tests/data/sw4-routines.txt, and with GPU_BRANCH
// and that branch's, sw4-gpu-routines.txt. With ON_DEVICE its arrays are pinned by HIP.
#include "problem/random.h"
#include "routines.h"
#include "stencil/sparse.h"
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#ifdef ON_DEVICE
extern "C" int hipHostMalloc(void **memory, size_t bytes, unsigned flags);
extern "C" int hipStreamSynchronize(void *stream);
#endif

namespace {

constexpr int NI = 15, NJ = 9, NK = 14, FIRST = -1, PLANE = NI * NJ, PLANES = NK + 4;
#define IJ FIRST, FIRST + NI - 1, FIRST, FIRST + NJ - 1
#define IJK IJ, FIRST, NK + 2

int allocations;
bool memory_is_out;

double *noise(int stream, int count) {
#ifdef ON_DEVICE
  double *values = nullptr;
  if (hipHostMalloc((void **)&values, count * sizeof *values, 0)) std::abort();
#else
  static std::vector<std::vector<double>> arrays;
  double *values = arrays.emplace_back(count).data();
#endif
  for (int n = 0; n < count; n++) values[n] = random_value(7, stream, n);
  return values;
}

// The GPU branch's pointer to an array's component, indexed by i, j and k from 0.
[[maybe_unused]] double *biased(double *array, int component) {
  return array + (component * PLANES * PLANE - FIRST * (1 + NI + PLANE));
}

struct Arrays {
  static constexpr int ALL = PLANES * PLANE;
  double *u = noise(0, 3 * ALL), *mu = noise(1, ALL);
  double *lambda = noise(2, ALL), *met = noise(3, 4 * ALL);
  double *jac = noise(4, ALL), *sx = noise(5, NI), *sy = noise(6, NJ);
  double *sz = noise(7, PLANES), *acof = noise(8, 384), *bope = noise(9, 48), *ghcof = noise(10, 6);
  double *acof_no_gp = noise(11, 384), *ghcof_no_gp = noise(12, 6);
};

template <class Call> void print_call(const char *name, int sides, char op, int points, Call call) {
  double *lu = noise(13, 3 * points), sum = 0;
  call(lu);
#ifdef ON_DEVICE
  if (hipStreamSynchronize(nullptr)) std::abort();
#endif
  for (int n = 0; n < 3 * points; n++) sum += random_value(7, 14, n) * lu[n];
  std::printf("%s %d %c %.17g\n", name, sides, op, sum);
}

void call_curvilinear(const Arrays &a, int *onesided, int sides, char op) {
#define TAIL(nk)                                                                                   \
  a.jac, lu, onesided, a.acof, a.bope, a.ghcof, a.acof_no_gp, a.ghcof_no_gp, a.sx, a.sy, nk, op
#define REST(nk) a.u, a.mu, a.lambda, a.met, TAIL(nk)
  print_call("curvilinear", sides, op, Arrays::ALL, [&](double *lu) {
#ifdef GPU_BRANCH
    curvilinear4sg_ci(IJK, biased(a.u, -1), biased(a.u, 0), biased(a.u, 1), biased(a.u, 2), a.mu,
                      a.lambda, biased(a.met, -1), TAIL(NK));
#else
    curvilinear4sg_ci(IJK, REST(NK));
#endif
  });
  print_call("top-window", sides, op, PLANE,
             [&](double *lu) { curvilinear4sgwind(IJ, 0, 8, 1, 1, REST(8)); });
  print_call("bottom-window", sides, op, PLANE,
             [&](double *lu) { curvilinear4sgwind(IJ, NK - 7, NK + 1, NK, NK, REST(NK)); });
  print_call("foreign-inner-window", sides, op, PLANE,
             [&](double *lu) { curvilinear4sgwind(IJK, 7, 7, REST(NK)); });
}

void call_cartesian(const Arrays &a, int *onesided, int sides, char op) {
#define HEAD IJK, NK, onesided, a.acof, a.bope, a.ghcof, lu
#define START HEAD, a.u, a.mu, a.lambda, 0.7,
  auto call_stretched = [&](const char *name, double *sz) {
    print_call(name, sides, op, Arrays::ALL, [&](double *lu) {
#ifdef GPU_BRANCH
      rhs4th3fortsgstr_ci(HEAD, biased(a.u, 0), biased(a.u, 1), biased(a.u, 2), biased(a.mu, 0),
                          biased(a.lambda, 0), 0.7, a.sx, a.sy, sz, op);
#else
      rhs4th3fortsgstr_ci(START a.sx, a.sy, sz, op);
#endif
    });
  };
  double *sz = noise(7, PLANES);
  for (int k = 1; k <= NK; k++)
    if ((onesided[4] && k <= 8) || (onesided[5] && k > NK - 8)) sz[k - FIRST] = 1;
  print_call("cartesian", sides, op, Arrays::ALL, [&](double *lu) { rhs4th3fort_ci(START op); });
  call_stretched("stretched", sz);
  if (sides == 0) return;
  int k = onesided[4] ? 1 : NK, first = k == 1 ? 0 : NK - 7;
  for (double *stretch : {sz, a.sz})
    print_call("cartesian-window", sides, op, PLANE, [&](double *lu) {
      rhs4th3wind(START a.sx, a.sy, stretch, op, first, first + 8, k, k);
    });
  call_stretched("stretched-closure", a.sz);
  sz[NK - FIRST] = 0.6;
  call_stretched("stretched-bottom", sz);
}

// Gives the tables, where they are, the zeros of SW4's own.
void make_sparse(const Arrays &a) {
  for (int n = 0; n < 384; n++) {
    int k = n % 6, q = n / 6 % 8, m = n / 48;
    if (!holds(sparse_block(m).k, k) || !holds(sparse_block(m).q, q))
      a.acof[n] = a.acof_no_gp[n] = 0;
    if (!holds(sparse_slope(k), q)) a.bope[n % 48] = 0;
  }
}

struct DampedGrid {
  const char *name;
  int row, rows, planes; // stored
  double coefficient;
  int layer = 1000; // points from each end that have a strength
};

void call_damping(DampedGrid grid) {
  int all = grid.row * grid.rows * grid.planes;
  double *u = noise(0, 3 * all), *previous = noise(1, 3 * all);
  double *density = noise(2, all), *jac = noise(3, all);
  double *strength[3], *stretch[3], *taper[3];
  const int points[] = {grid.row, grid.rows, grid.planes};
  for (int d = 0; d < 3; d++) {
    strength[d] = noise(4 + d, points[d]);
    for (int n = grid.layer; n < points[d] - grid.layer; n++) strength[d][n] = 0;
    stretch[d] = noise(7 + d, points[d]);
    taper[d] = noise(10 + d, points[d]);
  }
#define FIELDS_OF(up)                                                                              \
  FIRST, grid.row - 2, 3, grid.rows + 2, 0, grid.planes - 1, up, u, previous, density
  EW solver;
  for (int order : {4, 6}) {
    if (grid.rows <= order) continue;
#define CURVILINEAR_DAMPING                                                                        \
  FIELDS_OF(up), strength[0], strength[1], stretch[0], stretch[1], jac, taper[0], taper[1],        \
      grid.coefficient
#define CARTESIAN_DAMPING                                                                          \
  FIELDS_OF(up), strength[0], strength[1], strength[2], stretch[0], stretch[1], stretch[2],        \
      taper[0], taper[1], taper[2], grid.coefficient
    print_call(grid.name, order, 'c', all, [&](double *up) {
      order == 4 ? solver.addsgd4c_ci(CURVILINEAR_DAMPING)
                 : solver.addsgd6c_ci(CURVILINEAR_DAMPING);
    });
    print_call(grid.name, order, 'f', all, [&](double *up) {
      order == 4 ? solver.addsgd4_ci(CARTESIAN_DAMPING) : solver.addsgd6_ci(CARTESIAN_DAMPING);
    });
  }
}

// `x` is omega dt. Each routine has a letter: the displacement's are small, the memory's capital.
void call_updates(const char *name, int row, int rows, int planes, double x) {
  int all = row * rows * planes;
  double *a = noise(0, 3 * all), *b = noise(1, 3 * all), *c = noise(2, 3 * all);
  double *d = noise(3, 3 * all), *density = noise(4, all), dt = 0.3;
#define BOX FIRST, row - 2, 3, rows + 2, 0, planes - 1
  print_call(name, 0, 'p', all, [&](double *to) { predfort_ci(BOX, to, a, b, c, d, density, dt); });
  print_call(name, 0, 'c', all, [&](double *to) { corrfort_ci(BOX, to, a, b, density, dt); });
  print_call(name, 0, 'a', all,
             [&](double *to) { dpdmtfort_ci(BOX, a, b, c, to, dt ON_GPU_BRANCH(, 0)); });
  print_call(name, 0, 'P', all,
             [&](double *to) { memvar_pred_fort_ci(BOX, to, a, b, x / dt, dt, 0); });
  print_call(name, 0, 'C', all,
             [&](double *to) { memvar_corr_fort_ci(BOX, to, a, b, c, d, x / dt, dt, 0); });
  print_call(name, 0, 'A', all, [&](double *to) { dpdmtfortatt_ci(BOX, a, b, to, dt); });
}

void call_memory_updates_at_boundary(const Arrays &a, int domain) {
  print_call("foreign-domain", domain, 'P', Arrays::ALL,
             [&](double *to) { memvar_pred_fort_ci(IJK, to, a.u, a.met, 2, 0.3, domain); });
  print_call("foreign-domain", domain, 'C', Arrays::ALL, [&](double *to) {
    memvar_corr_fort_ci(IJK, to, a.u, a.met, a.u, a.met, 2, 0.3, domain);
  });
}

} // namespace

// Takes the place of the C library's, to count and to fail.
extern "C" void *aligned_alloc(size_t alignment, size_t size) noexcept {
  void *memory = nullptr;
  __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED);
  return memory_is_out || posix_memalign(&memory, alignment, size) != 0 ? nullptr : memory;
}

int main(int argc, char **argv) {
  Arrays arrays;
  memory_is_out = argc > 1 && argv[1] == std::string_view("without memory");
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int n = 0; n < NI; n++) arrays.sx[n] += 0; // SW4 has such loops as it sets up
  for (int sides = 0; sides < 4; sides++)
    for (char op : {'=', '+', '-'}) {
      int onesided[6] = {0, 0, 0, 0, sides & 1, sides >> 1};
      call_curvilinear(arrays, onesided, sides, op);
      call_cartesian(arrays, onesided, sides, op);
    }
  make_sparse(arrays);
  int both_sides[6] = {0, 0, 0, 0, 1, 1};
  call_curvilinear(arrays, both_sides, 3, '-');
  call_cartesian(arrays, both_sides, 3, '-');
  for (DampedGrid grid : {DampedGrid{"damping", NI, NJ, PLANES, 0.02},
                          DampedGrid{"damping-of-one-vector", 12, 5, 5, 0.3},
                          DampedGrid{"damping-in-bands", 607, 15, 7, 0.02},
                          DampedGrid{"damping-in-layers", 71, 17, 15, 0.02, 4},
                          DampedGrid{"damping-in-deep-layers", 47, 29, 25, 0.02, 9},
                          DampedGrid{"damping-without-strength", 21, 9, 9, 0.02, 0},
                          DampedGrid{"narrow-damping", 7, NJ, PLANES, 0.02},
                          DampedGrid{"foreign-zero-damping", NI, NJ, PLANES, 0}})
    call_damping(grid);
  for (int points : {16, 17, 22, 23})
    call_updates("updates-of-few-points", points, 1, 1, 0.01 * points);
  call_updates("updates", NI, NJ, PLANES, 3);
  call_updates("updates-past-the-caches", 61, 59, 37, 0.001);
  call_updates("tiny-updates", 3, 1, 1, 0.1);
  for (int domain : {1, 2}) call_memory_updates_at_boundary(arrays, domain);
  std::fprintf(stderr, "allocations %d\n", allocations);
}
