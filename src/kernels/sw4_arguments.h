// A problem as SW4 hands it to curvilinear4sg_ci, for ports of that routine.
#pragma once

// Arrays and tables are where the kernel runs, and start at their first stored point. `onesided` is
// on the host. `op` is '+' or '-': before an assignment, the computed points of lu are zeroed.
typedef struct Sw4Arguments {
  int ifirst, ilast, jfirst, jlast, kfirst, klast;
  double *u, *mu, *lambda, *met, *jac, *lu;
  int *onesided;
  double *acof, *bope, *ghcof, *acof_no_gp, *ghcof_no_gp, *strx, *stry;
  int nk;
  char op;
} Sw4Arguments;
