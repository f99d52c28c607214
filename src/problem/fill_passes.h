// Fills arrays from their recipe.
#pragma once

#include "device/pass.h"
#include "problem/random.h"
#include "problem/recipe.h"

typedef enum {
  FIELD_U,
  FIELD_MU,
  FIELD_LAMBDA,
  FIELD_METRIC,
  FIELD_JACOBIAN,
  FIELD_LU,
  FIELDS
} Field;

// Sets of them.
enum {
  U_FIELD = 1 << FIELD_U,
  LU_FIELD = 1 << FIELD_LU,
  ALL_FIELDS = (1 << FIELDS) - 1,
  MEDIUM_FIELDS = ALL_FIELDS & ~(U_FIELD | LU_FIELD),
};

typedef struct {
  double *values; // NULL if the field is not to be filled
  int components, first_stream;
} FieldLayout;

typedef struct {
  Recipe recipe;
  Operands op;
  int origin[3];   // the global indices of op's point 0
  Terrain terrain; // indexed as op is
  FieldLayout fields[FIELDS];
  const double *sines; // sin(n / 1000), for every index of the global arrays
} FillArguments;

DECLARE_PASS(fill_sines, FillArguments)  // as LLNL's benchmark does
DECLARE_PASS(fill_random, FillArguments) // or with noise
DECLARE_PASS(fill_earth, FillArguments)  // all of MEDIUM_FIELDS

// The most that the noise's values, and 1 / J, can be in size.
#define LARGEST_NOISE 1.5
#define LARGEST_NOISE_INVERSE 2.0

POINTWISE bool is_signed_noise(Field field, int component) {
  return field == FIELD_U || field == FIELD_LU ||
         (field == FIELD_METRIC && (component == 1 || component == 2));
}
