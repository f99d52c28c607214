// Seeded random problems in SW4's unpadded layout, each array an allocation of its exact size.
#pragma once

#include "problem/random.h"
#include "problem/tables.h"
#include "sw4ck.h"
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding)
  sw4ck_problem problem;
  sw4ck_closure tables[2];
  ClosureTables table_values[2];
  Operands op; // the same problem, as kernels take it
  double *stretch_z;
  Closure closures[2];
} Case;

static inline int pick(uint64_t *seed, int low, int high) {
  return low + (int)(scramble(++*seed) % (high - low + 1));
}

// Streams are those of the random fill; `ghosts` are the stored points on each side, in i, j, k.
void make_case(Case *c, uint64_t seed, const int size[3], const int ghosts[3], int closed_sides,
               sw4ck_update update);
void make_ragged_case(Case *c, uint64_t seed, int fewest_ghost_planes);
// Gives the case an operator and, if that is asked for, zeros wherever they may be skipped.
enum { FORMS = 4 };
void set_form(Case *c, Geometry geometry, bool sparse);
sw4ck_cartesian_problem cartesian_problem(const Case *c);
double *random_array(uint64_t seed, int stream, int components, ptrdiff_t size);

void set_tables(Case *c, int side, ClosureTables tables);
void free_case(Case *c);

// The problem of data/reference-points.tsv, with NaN in lu, and its values.
void make_stored_case(Case *c);
void assert_stored_points(const Case *c, const char *who);

// A copy of the whole lu array, to be freed.
size_t lu_bytes(const Case *c);
double *copy_lu(const Case *c);
void restore_lu(Case *c, const double *copy);

// What the reference operator makes of lu, to be freed.
double *expected_lu(const Case *c);
double *expected_step(const Case *c, const sw4ck_step *step);
void assert_lu_near(const Case *c, const double *expected, const char *who);
