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
#include "bench/operations.h"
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

static Vec updated(Vec terms, Traced jacobian) {
  return vec_add(input_vec(), increment(SW4CK_ADD, terms, jacobian));
}

static Vec slope_of(const Site &s, ptrdiff_t step) {
  Vec u[5];
  load_line(u, u_at(s), step, s.op->component);
  return slope(u);
}

// The terms of a horizontal direction whose fluxes and stiffnesses other lanes or threads give.
static Vec gathered(const Site &s, ptrdiff_t step, Vec sum) {
  Vec u[5], f[5];
  Stiffness c[5];
  for (int d = 0; d < 5; d++) {
    f[d] = input_vec();
    c[d] = {input(), input()};
  }
  load_line(u, u_at(s), step, s.op->component);
  return vec_mad(input(), vec_mad(FLUX_FACTOR, slope(f), second_difference(c, u)), sum);
}

// The CPU scatters along j. Gives the source's own sum.
static Vec scattered(const Site &s, Stiffness c, Vec flux, std::vector<Vec> &results) {
  Vec u[5], own = vec_zero();
  load_line(u, u_at(s), s.op->row, s.op->component);
  swap_line(u);
  Vec across = stiffness_mad(c, middle_difference(u), flux);
  for (int side : {-1, 1}) {
    Vec far = stiffness_mad(c, one_sided_difference(side, u), signed_by(side, flux));
    results.push_back(vec_mad(input(), far, side > 0 ? vec_zero() : input_vec()));
    results.push_back(vec_mad(input(), near_share(side, far, across), input_vec()));
    own = vec_add(own, far);
  }
  return vec_mad(input(), own, input_vec());
}

static void feed_closure(const Site &s, bool on_gpu, RankOne c, Vec flux,
                         std::vector<Vec> &results) {
  const auto &table = s.closure->second[0];
  Vec column[CLOSURE_REACH];
  Traced along[CLOSURE_PLANES];
  for (Vec &u : column) u = input_vec();
  project_column(along, table, c.a, column);
  for (int k = 0; k < CLOSURE_PLANES; k++) {
    Vec row = table_row(table[k], column), sum = input_vec();
    results.push_back(add_closure_share(c, on_gpu ? vec_dot(c.a, row) : along[k],
                                        s.closure->first[k][0], flux,
                                        on_gpu ? vec_mad(c.diagonal, row, sum) : sum));
  }
}

// What the CPU adds to one closure plane after the last source.
static int closure_diagonal(const Closure &closure) {
  Traced weights[CLOSURE_REACH];
  Vec column[CLOSURE_REACH];
  for (int m = 0; m < CLOSURE_REACH; m++) weigh_diagonal(weights, closure.second[m][0], m, input());
  for (Vec &u : column) u = input_vec();
  return count({add_weighted(weights, column, input_vec())});
}

// One source point of the march, with everything that others hand it as an input.
static int fused_source(const Site &s, bool on_gpu, bool on_closure, bool feeds_closure) {
  Point p = point_at(s), swapped = swap_directions(p);
  Vec dp = slope_of(s, 1), dq = slope_of(s, s.op->row);
  Vec dr = on_closure ? dr_u(s, true) : slope_of(s, s.op->plane), fr = vertical_flux(p, dp, dq);
  Vec fq = horizontal_flux(swapped, swap_xy(dp), swap_xy(dr)), u[5];
  Stiffness cp = horizontal_stiffness(p, STIFFNESS_UNIT),
            cq = horizontal_stiffness(swapped, STIFFNESS_UNIT);
  RankOne cr = vertical_stiffness(p, STIFFNESS_UNIT);
  std::vector<Vec> results = {horizontal_flux(p, dq, dr), fq, vec(cp.along, cp.across, cq.along),
                              vec(cq.across, 0, 0)};
  Vec sum = on_gpu ? gathered(s, s.op->row, input_vec()) : scattered(s, cq, fq, results);
  sum = gathered(s, 1, sum);
  load_line(u, u_at(s), s.op->plane, s.op->component);
  for (int side = -1; !on_closure && side <= 1; side += 2) {
    Vec far = vertical_far(side, cr, fr, u);
    results.push_back(vec_mad(FAR_SHARE, far, on_gpu && side > 0 ? vec_zero() : input_vec()));
    results.push_back(
        vec_add(input_vec(), near_share(side, far, rank_one_mad(cr, middle_difference(u), fr))));
    sum = vec_mad(OWN_SHARE, far, sum);
  }
  if (feeds_closure) feed_closure(s, on_gpu, cr, fr, results);
  results.push_back(updated(sum, SUM_UNIT * input()));
  return count(results);
}

static int fused_centred(const Site &s, bool on_gpu) {
  return fused_source(s, on_gpu, false, false);
}

// Six closure planes take eight sources, of which the last two are centred targets anyway.
static int fused_closure(const Site &s, bool on_gpu) {
  return fused_source(s, on_gpu, true, true) +
         (fused_source(s, on_gpu, false, true) - fused_centred(s, on_gpu)) / 3 +
         (on_gpu ? 0 : closure_diagonal(*s.closure));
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

  Vec centred = updated(classic_terms(site, false), input());
  int classic_centred =
      count({vec(centred.x, 0, 0)}) + count({vec(0, centred.y, 0)}) + count({vec(0, 0, centred.z)});
  int counted[] = {fused_centred(site, true),
                   fused_closure(site, true),
                   fused_centred(site, false),
                   fused_closure(site, false),
                   classic_centred,
                   count({updated(classic_terms(site, true), input())})};
  int stated[] = {GPU_CENTRED_OPERATIONS, GPU_CLOSURE_OPERATIONS,     CPU_CENTRED_OPERATIONS,
                  CPU_CLOSURE_OPERATIONS, CLASSIC_CENTRED_OPERATIONS, CLASSIC_CLOSURE_OPERATIONS},
      wrong = 0;
  for (int n = 0; n < COUNT_OF(counted); n++) {
    printf("counted %d, stated %d\n", counted[n], stated[n]);
    wrong += counted[n] != stated[n];
  }
  return wrong;
}
