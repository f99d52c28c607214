// Vectors of three.
#pragma once

typedef struct {
  double at[3];
} Vector;

static inline Vector times(double factor, Vector x) {
  return (Vector){{factor * x.at[0], factor * x.at[1], factor * x.at[2]}};
}

static inline Vector plus(Vector x, Vector y) {
  return (Vector){{x.at[0] + y.at[0], x.at[1] + y.at[1], x.at[2] + y.at[2]}};
}

static inline Vector minus(Vector x, Vector y) { return plus(x, times(-1, y)); }

static inline double dot(Vector x, Vector y) {
  return x.at[0] * y.at[0] + x.at[1] * y.at[1] + x.at[2] * y.at[2];
}
