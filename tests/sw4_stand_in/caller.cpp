// Calls the five routines as SW4 does, on random arrays, and prints a weighted sum of all of each
// lu. Linked with SW4's own routines, it printed tests/data/sw4-routines.txt.
#include "problem/random.h"
#include "routines.h"
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int NI = 15, NJ = 9, NK = 14, FIRST = -1, PLANE = NI * NJ, PLANES = NK + 4;
#define IJ FIRST, FIRST + NI - 1, FIRST, FIRST + NJ - 1
#define IJK IJ, FIRST, NK + 2

int allocations;
bool memory_is_out;

double *noise(int stream, int count) {
  static std::vector<std::vector<double>> arrays;
  std::vector<double> &values = arrays.emplace_back(count);
  for (int n = 0; n < count; n++) values[n] = random_value(7, stream, n);
  return values.data();
}

struct Arrays {
  static constexpr int ALL = PLANES * PLANE;
  double *u = noise(0, 3 * ALL), *mu = noise(1, ALL);
  double *lambda = noise(2, ALL), *met = noise(3, 4 * ALL);
  double *jac = noise(4, ALL), *sx = noise(5, NI), *sy = noise(6, NJ);
  double *sz = noise(7, PLANES), *acof = noise(8, 384), *bope = noise(9, 48), *ghcof = noise(10, 6);
  double *acof_no_gp = noise(11, 384), *ghcof_no_gp = noise(12, 6);
};

template <class Call> void print_call(const char *name, int sides, char op, int planes, Call call) {
  double *lu = noise(13, 3 * planes * PLANE), sum = 0;
  call(lu);
  for (int n = 0; n < 3 * planes * PLANE; n++) sum += random_value(7, 14, n) * lu[n];
  std::printf("%s %d %c %.17g\n", name, sides, op, sum);
}

void call_curvilinear(const Arrays &a, int *onesided, int sides, char op) {
#define REST(nk)                                                                                   \
  a.u, a.mu, a.lambda, a.met, a.jac, lu, onesided, a.acof, a.bope, a.ghcof, a.acof_no_gp,          \
      a.ghcof_no_gp, a.sx, a.sy, nk, op
  print_call("curvilinear", sides, op, PLANES,
             [&](double *lu) { curvilinear4sg_ci(IJK, REST(NK)); });
  print_call("top-window", sides, op, 1,
             [&](double *lu) { curvilinear4sgwind(IJ, 0, 8, 1, 1, REST(8)); });
  print_call("bottom-window", sides, op, 1,
             [&](double *lu) { curvilinear4sgwind(IJ, NK - 7, NK + 1, NK, NK, REST(NK)); });
  print_call("foreign-inner-window", sides, op, 1,
             [&](double *lu) { curvilinear4sgwind(IJK, 7, 7, REST(NK)); });
}

void call_cartesian(const Arrays &a, int *onesided, int sides, char op) {
#define START IJK, NK, onesided, a.acof, a.bope, a.ghcof, lu, a.u, a.mu, a.lambda, 0.7,
  double *sz = noise(7, PLANES);
  for (int k = 1; k <= NK; k++)
    if ((onesided[4] && k <= 8) || (onesided[5] && k > NK - 8)) sz[k - FIRST] = 1;
  print_call("cartesian", sides, op, PLANES, [&](double *lu) { rhs4th3fort_ci(START op); });
  print_call("stretched", sides, op, PLANES,
             [&](double *lu) { rhs4th3fortsgstr_ci(START a.sx, a.sy, sz, op); });
  if (sides == 0) return;
  int k = onesided[4] ? 1 : NK, first = k == 1 ? 0 : NK - 7;
  print_call("cartesian-window", sides, op, 1,
             [&](double *lu) { rhs4th3wind(START a.sx, a.sy, sz, op, first, first + 8, k, k); });
  print_call("foreign-stretched-closure", sides, op, PLANES,
             [&](double *lu) { rhs4th3fortsgstr_ci(START a.sx, a.sy, a.sz, op); });
}

} // namespace

// Takes the place of the C library's, to count and to fail.
extern "C" void *aligned_alloc(size_t alignment, size_t size) noexcept {
  void *memory = nullptr;
  __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED);
  return memory_is_out || posix_memalign(&memory, alignment, size) != 0 ? nullptr : memory;
}

int main(int argc, char **) {
  Arrays arrays;
  memory_is_out = argc > 1;
  for (int sides = 0; sides < 4; sides++)
    for (char op : {'=', '+', '-'}) {
      int onesided[6] = {0, 0, 0, 0, sides & 1, sides >> 1};
      call_curvilinear(arrays, onesided, sides, op);
      call_cartesian(arrays, onesided, sides, op);
    }
  std::fprintf(stderr, "allocations %d\n", allocations);
}
