// Counts the operations of the classic kernels' own code, with a number type that records each
// distinct one: an expression that is written twice counts once, as a compiler would have it.
#include <map>
#include <set>
#include <tuple>
#include <vector>

struct Node {
  int left, right; // -1 for an input
};
static std::vector<Node> nodes;

struct Traced {
  int node = -1; // -1 for a constant
  double constant = 0;
  Traced() = default;
  Traced(double value) : constant(value) {}
  explicit operator double() const { return constant; }
};

// Inputs are told apart from constants by their size, and from each other by their value.
constexpr double FIRST_INPUT = 1e6;

static Traced combine(char operation, Traced a, Traced b) {
  static std::map<std::tuple<char, int, double, int, double>, int> known;
  bool is_sign = operation == '*' && a.node < 0 && a.constant * a.constant == 1;
  if (is_sign || (operation == '+' && a.node < 0 && a.constant == 0)) return b;
  if (operation == '+' && b.node < 0 && b.constant == 0) return a;
  auto [entry, is_new] =
      known.insert({{operation, a.node, a.constant, b.node, b.constant}, (int)nodes.size()});
  if (is_new) nodes.push_back({a.node, b.node});
  Traced result;
  result.node = entry->second;
  return result;
}
static Traced operator+(Traced a, Traced b) { return combine('+', a, b); }
static Traced operator-(Traced a, Traced b) { return combine('-', a, b); }
static Traced operator*(Traced a, Traced b) { return combine('*', a, b); }
static Traced operator/(Traced a, Traced b) { return combine('/', a, b); }

#define REAL Traced
#include "kernels/classic_stages.h"
#include "stencil/classic.h"

#include <cstdio>

static void collect(int node, std::set<int> &seen) {
  if (node < 0 || !seen.insert(node).second) return;
  collect(nodes[node].left, seen);
  collect(nodes[node].right, seen);
}

static int count(const std::vector<Vec> &results) {
  std::set<int> seen;
  for (const Vec &v : results)
    for (Traced value : {v.x, v.y, v.z}) collect(value.node, seen);
  return (int)seen.size();
}

static Traced input() {
  static double next = 2 * FIRST_INPUT;
  return next++;
}
static Vec input_vec() { return vec(input(), input(), input()); }

static Vec updated(Vec terms, Traced jacobian) {
  return vec_add(input_vec(), change_of_lu(Epilogue{1.0, 1.0}, CURVILINEAR, jacobian, terms));
}

int main() {
  constexpr int N = 16, SIZE = N * N * N;
  static double values[14 * SIZE];
  Closure closure;
  double next = FIRST_INPUT, *at = values + 4L * (1 + N + N * N);
  for (double &value : values) value = next++;
  for (size_t n = 0; n < sizeof closure / sizeof(double); n++)
    ((double *)&closure)[n] = 2.0 + (double)n;
  Operands op = {.nx = 8,
                 .ny = 8,
                 .nz = 8,
                 .row = N,
                 .plane = (ptrdiff_t)N * N,
                 .component = SIZE,
                 .u = at,
                 .mu = at + 3L * SIZE,
                 .lambda = at + 4L * SIZE,
                 .metric = at + 5L * SIZE,
                 .jacobian = at + 9L * SIZE,
                 .sx = at + 10L * SIZE,
                 .sy = at + 11L * SIZE};
  Site site = site_at(&op, &closure, TOP, 2, 2, 3);

  Vec centred = updated(classic_terms(site, false), input());
  int classic_centred =
      count({vec(centred.x, 0, 0)}) + count({vec(0, centred.y, 0)}) + count({vec(0, 0, centred.z)});
  int counted[] = {classic_centred, count({updated(classic_terms(site, true), input())})};
  int stated[] = {CLASSIC_CENTRED_OPERATIONS, CLASSIC_CLOSURE_OPERATIONS}, wrong = 0;
  for (int n = 0; n < COUNT_OF(counted); n++) {
    printf("counted %d, stated %d\n", counted[n], stated[n]);
    wrong += counted[n] != stated[n];
  }
  return wrong;
}
