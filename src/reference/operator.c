#include "reference/operator.h"
#include "reference/algebra.h"
#include <math.h>

// Calls would take most of the time.
#define INLINED static inline __attribute__((always_inline))

typedef enum { P, Q, R } Direction;

// Planes count from 1 at a closed boundary, inward, as the tables do.
typedef struct {
  const ReferenceClosure *tables; // NULL where differences in r are centred
  int boundary, inward;
} Side;

typedef struct {
  const ReferenceProblem *problem;
  Side side; // that of the point where L u is wanted
  int index[3];
} Site;

typedef Vector Field(Site);
typedef Vector Coefficient(Site, Vector); // a matrix at the site, times the vector

static const Vector e1 = {{1, 0, 0}}, e2 = {{0, 1, 0}}, zero = {{0, 0, 0}};

static Side side_of(const ReferenceProblem *p, int k) {
  if (p->top.acof && k < p->top_plane + 6) return (Side){&p->top, p->top_plane, 1};
  if (p->bottom.acof && k > p->bottom_plane - 6) return (Side){&p->bottom, p->bottom_plane, -1};
  return (Side){NULL, 0, 0};
}

static inline double A(Side side, int k, int q, int m) {
  return side.tables->acof[(k - 1) + 6 * (q - 1) + 48 * (m - 1)];
}
static inline double B(Side side, int k, int q) { return side.tables->bope[(k - 1) + 6 * (q - 1)]; }
static inline double g(Side side, int k) { return side.tables->ghcof[k - 1]; }

static inline int plane_number(Side side, int k) { return 1 + (k - side.boundary) * side.inward; }

static inline Site on_plane(Site s, int number) {
  s.index[R] = s.side.boundary + (number - 1) * s.side.inward;
  return s;
}

static inline Site offset(Site s, Direction d, int n) {
  s.index[d] += n;
  return s;
}

static inline double value(const double *array, int component, Site s) {
  const ReferenceProblem *p = s.problem;
  return array[s.index[P] + s.index[Q] * p->row + s.index[R] * p->plane + component * p->component];
}

static inline double mu(Site s) { return value(s.problem->mu, 0, s); }
static inline double lambda(Site s) { return value(s.problem->lambda, 0, s); }
static inline double m(int number, Site s) { return value(s.problem->metric, number - 1, s); }
static inline double sx(Site s) { return s.problem->sx[s.index[P]]; }
static inline double sy(Site s) { return s.problem->sy[s.index[Q]]; }
static inline Vector a(Site s) { return (Vector){{m(2, s) * sx(s), m(3, s) * sy(s), m(4, s)}}; }

INLINED Vector u(Site s) {
  const double *array = s.problem->u;
  return (Vector){{value(array, 0, s), value(array, 1, s), value(array, 2, s)}};
}

// N(x,y) v = lambda x (y.v) + mu y (x.v) + mu (x.y) v
INLINED Vector N(Site s, Vector x, Vector y, Vector v) {
  return plus(plus(times(lambda(s) * dot(y, v), x), times(mu(s) * dot(x, v), y)),
              times(mu(s) * dot(x, y), v));
}

INLINED Vector D(Direction d, Field f, Site s) {
  if (d != R || !s.side.tables)
    return minus(times(2.0 / 3, minus(f(offset(s, d, 1)), f(offset(s, d, -1)))),
                 times(1.0 / 12, minus(f(offset(s, d, 2)), f(offset(s, d, -2)))));
  int k = plane_number(s.side, s.index[R]);
  Vector sum = zero;
  for (int q = 1; q <= 8; q++) sum = plus(sum, times(B(s.side, k, q), f(on_plane(s, q))));
  return times(s.side.inward, sum);
}

INLINED Vector centred_G(Direction d, Coefficient c, Site s) {
  // w(n) is the sum over o of weights[n][o] c(o), for offsets n and o from -2 to 2.
  static const double weights[5][5] = {{-0.75, 1, -0.75, 0, 0},
                                       {1, 3, 3, 1, 0},
                                       {0, 0, 0, 0, 0},
                                       {0, 1, 3, 3, 1},
                                       {0, 0, -0.75, 1, -0.75}};
  Vector sum = zero;
  for (int o = -2; o <= 2; o++) {
    Vector differences = zero;
    for (int n = -2; n <= 2; n++)
      differences =
          plus(differences, times(weights[n + 2][o + 2], minus(u(offset(s, d, n)), u(s))));
    sum = plus(sum, c(offset(s, d, o), differences));
  }
  return times(1.0 / 6, sum);
}

// G(c) u
INLINED Vector G(Direction d, Coefficient c, Site s) {
  if (d != R || !s.side.tables) return centred_G(d, c, s);
  int k = plane_number(s.side, s.index[R]);
  Vector sum = times(g(s.side, k), c(on_plane(s, 1), u(on_plane(s, 0))));
  for (int source = 1; source <= 8; source++) {
    Vector row = zero;
    for (int q = 1; q <= 8; q++) row = plus(row, times(A(s.side, k, q, source), u(on_plane(s, q))));
    sum = plus(sum, c(on_plane(s, source), row));
  }
  return sum;
}

INLINED Vector slope_p(Site s) { return times(m(1, s) * sx(s), D(P, u, s)); }
INLINED Vector slope_q(Site s) { return times(m(1, s) * sy(s), D(Q, u, s)); }
INLINED Vector slope_r(Site s) { return D(R, u, s); }

INLINED Vector Fp(Site s) {
  return times(m(1, s), plus(N(s, e1, e2, slope_q(s)), N(s, e1, a(s), slope_r(s))));
}
INLINED Vector Fq(Site s) {
  return times(m(1, s), plus(N(s, e2, e1, slope_p(s)), N(s, e2, a(s), slope_r(s))));
}
INLINED Vector Fr(Site s) { return plus(N(s, a(s), e1, slope_p(s)), N(s, a(s), e2, slope_q(s))); }

INLINED Vector Cp(Site s, Vector v) { return times(m(1, s) * m(1, s) * sx(s), N(s, e1, e1, v)); }
INLINED Vector Cq(Site s, Vector v) { return times(m(1, s) * m(1, s) * sy(s), N(s, e2, e2, v)); }
INLINED Vector Cr(Site s, Vector v) { return N(s, a(s), a(s), v); }

// The Cartesian operator: h^2 (L u)c is the sum over d of sd (Gd(sd M(c,d)) uc + Dd F(c,d)).
static inline double stretch(Direction d, Site s) {
  return d == P ? sx(s) : d == Q ? sy(s) : s.problem->sz[s.index[R]];
}

INLINED Vector stretched_M(Direction d, Site s, Vector v) {
  for (Direction c = P; c <= R; c++)
    v.at[c] *= stretch(d, s) * (c == d ? 2 * mu(s) + lambda(s) : mu(s));
  return v;
}

INLINED Vector F(Direction d, Site s) {
  Vector flux = zero;
  for (Direction c = P; c <= R; c++) {
    if (c == d) continue;
    Vector slope = times(stretch(c, s), D(c, u, s));
    flux.at[c] = mu(s) * slope.at[d];
    flux.at[d] += lambda(s) * slope.at[c];
  }
  return flux;
}

INLINED Vector Mx(Site s, Vector v) { return stretched_M(P, s, v); }
INLINED Vector My(Site s, Vector v) { return stretched_M(Q, s, v); }
INLINED Vector Mz(Site s, Vector v) { return stretched_M(R, s, v); }
INLINED Vector Fx(Site s) { return F(P, s); }
INLINED Vector Fy(Site s) { return F(Q, s); }
INLINED Vector Fz(Site s) { return F(R, s); }

static void cartesian_lu(Site s, double lu[3]) {
  Vector sum = times(stretch(P, s), plus(G(P, Mx, s), D(P, Fx, s)));
  sum = plus(sum, times(stretch(Q, s), plus(G(Q, My, s), D(Q, Fy, s))));
  sum = plus(sum, times(stretch(R, s), plus(G(R, Mz, s), D(R, Fz, s))));
  for (int c = 0; c < 3; c++) lu[c] = sum.at[c] / (s.problem->spacing * s.problem->spacing);
}

void reference_lu(const ReferenceProblem *problem, int i, int j, int k, double lu[3]) {
  Site s = {problem, side_of(problem, k), {i, j, k}};
  if (problem->sz) {
    cartesian_lu(s, lu);
    return;
  }
  Vector along_p = plus(G(P, Cp, s), D(P, Fp, s));
  Vector along_q = plus(G(Q, Cq, s), D(Q, Fq, s));
  Vector along_r = plus(G(R, Cr, s), D(R, Fr, s));
  Vector sum = plus(plus(times(sx(s), along_p), times(sy(s), along_q)), along_r);
  for (int c = 0; c < 3; c++) lu[c] = sum.at[c] / value(problem->jacobian, 0, s);
}

void reference_reach(const ReferenceProblem *problem, int k, int *first, int *last) {
  Side side = side_of(problem, k);
  *first = !side.tables ? k - 2 : side.inward > 0 ? side.boundary - 1 : side.boundary - 7;
  *last = *first + (side.tables ? 8 : 4);
}

double reference_weight(const ReferenceProblem *problem, int k) {
  Side side = side_of(problem, k);
  double weight = 4;
  for (int source = 1; source <= 8 && side.tables; source++)
    for (int q = 1; q <= 8; q++) weight += fabs(A(side, plane_number(side, k), q, source));
  return weight;
}
