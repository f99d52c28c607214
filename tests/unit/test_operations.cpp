// Counts the operations of the stencil's formulas, with a number type that records each distinct
// one: an expression that is written twice counts once, as a compiler would have it.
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
static Traced operator-(Traced a) { return a; } // part of the next instruction

#define REAL Traced
#include "app/run/operations.h"
#include "stencil/classic.h"
#include "stencil/march.h"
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

static Vec updated(Vec terms) { return vec_add(input_vec(), increment(SW4CK_ADD, terms, input())); }

// One source plane of the march, with everything that other threads hand it as an input.
static int fused_source(const Site &s, bool on_closure, bool feeds_closure, bool feeds_centred) {
  Point p = point_at(s), swapped = swap_directions(p);
  Vec dp = centred_du(s, 1), dq = centred_du(s, s.op->row), dr = dr_u(s, on_closure),
      fr = vertical_flux(p, dp, dq), u[8], f[5];
  Stiffness cp = horizontal_stiffness(p), cq = horizontal_stiffness(swapped), c[5];
  std::vector<Vec> results = {horizontal_flux(p, dq, dr),
                              horizontal_flux(swapped, swap_xy(dp), swap_xy(dr)),
                              vec(cp.along, cp.across, cq.along), vec(cq.across, 0, 0)};
  Vec sum = input_vec();
  for (ptrdiff_t step : {1, s.op->row}) {
    for (int d = 0; d < 5; d++) f[d] = input_vec(), c[d] = {input(), input()};
    load_line(u, u_at(s), step, s.op->component);
    sum = vec_mad(input(), horizontal_terms(c, u, f), sum);
  }
  Symmetric cr = vertical_stiffness(p, 1.0);
  load_line(u, u_at(s), s.op->plane, s.op->component);
  for (int offset = -2; feeds_centred && offset <= 2; offset++)
    if (offset) scatter_centred(offset, cr, fr, u, &results.emplace_back(input_vec()), &sum);
  for (int k = 0; feeds_closure && k < CLOSURE_PLANES; k++)
    results.push_back(add_closure_share(cr, closure_row(s, s.closure->second[0][k]),
                                        s.closure->first[k][0], fr, input_vec()));
  results.push_back(updated(sum));
  return count(results);
}

int main() {
  constexpr int N = 16, SIZE = N * N * N;
  static double values[14 * SIZE];
  Closure closure;
  double next = FIRST_INPUT, *at = values + 4L * (1 + N + N * N);
  for (double &value : values) value = next++;
  for (size_t n = 0; n < sizeof closure / sizeof(double); n++)
    ((double *)&closure)[n] = 2.0 + (double)n;
  Operands op = {8,
                 8,
                 8,
                 N,
                 (ptrdiff_t)N * N,
                 SIZE,
                 at,
                 at + 3L * SIZE,
                 at + 4L * SIZE,
                 at + 5L * SIZE,
                 at + 9L * SIZE,
                 at + 10L * SIZE,
                 at + 11L * SIZE,
                 nullptr,
                 SW4CK_ADD,
                 {}};
  Site site = {&op, 2, 2, 3, &closure, 3, 1};

  Vec centred = updated(classic_terms(site, false));
  int classic_centred =
      count({vec(centred.x, 0, 0)}) + count({vec(0, centred.y, 0)}) + count({vec(0, 0, centred.z)});
  int fused_centred = fused_source(site, false, false, true);
  // Six closure planes take eight sources, of which the last two are centred targets anyway.
  int fused_closure = fused_source(site, true, true, false) +
                      (fused_source(site, false, true, true) - fused_centred) / 3;
  int counted[] = {fused_centred, fused_closure, classic_centred,
                   count({updated(classic_terms(site, true))})};
  int stated[] = {FUSED_CENTRED_OPERATIONS, FUSED_CLOSURE_OPERATIONS, CLASSIC_CENTRED_OPERATIONS,
                  CLASSIC_CLOSURE_OPERATIONS},
      wrong = 0;
  for (int n = 0; n < 4; n++) {
    printf("counted %d, stated %d\n", counted[n], stated[n]);
    wrong += counted[n] != stated[n];
  }
  return wrong;
}
