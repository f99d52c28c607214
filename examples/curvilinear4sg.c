// How the arguments of SW4's curvilinear4sg_ci map onto the library, and a small use of that.
// SW4 itself needs none of this: see docs/sw4.md.
#include <stdio.h>
#include <sw4ck.h>

static sw4ck_status apply_operator(int ifirst, int ilast, int jfirst, int jlast, int kfirst,
                                   int klast, double *u, double *mu, double *lambda, double *met,
                                   double *jac, double *lu, int *onesided, double *acof,
                                   double *bope, double *ghcof, double *acof_no_gp,
                                   double *ghcof_no_gp, double *strx, double *stry, int nk,
                                   char op) {
  sw4ck_closure top = {acof, bope, ghcof}, bottom = {acof_no_gp, bope, ghcof_no_gp};
  sw4ck_problem problem = {{{ifirst, jfirst, kfirst}, {ilast, jlast, klast}},
                           {{ifirst + 2, jfirst + 2, onesided[4] ? 1 : kfirst + 2},
                            {ilast - 2, jlast - 2, onesided[5] ? nk : klast - 2}},
                           u,
                           mu,
                           lambda,
                           met,
                           jac,
                           strx,
                           stry,
                           lu,
                           op == '='   ? SW4CK_ASSIGN
                           : op == '+' ? SW4CK_ADD
                                       : SW4CK_SUBTRACT,
                           onesided[4] ? &top : NULL,
                           onesided[5] ? &bottom : NULL};
  return sw4ck_apply_host(&problem); // or, on device arrays, sw4ck_apply_device(&problem, stream)
}

// On a Cartesian grid with mu = lambda = 1, u = (x^2, 0, 0) has L u = (6, 0, 0).
int main(void) {
  enum { N = 7, SIZE = N * N * N, CENTRE = SIZE / 2 };
  static double u[3 * SIZE], lu[3 * SIZE], metric[4 * SIZE], ones[SIZE];
  int onesided[6] = {0};
  for (int n = 0; n < SIZE; n++) {
    u[n] = (n % N) * (n % N);
    ones[n] = metric[n] = metric[3 * SIZE + n] = 1;
  }
  sw4ck_status status =
      apply_operator(-1, N - 2, -1, N - 2, -1, N - 2, u, ones, ones, metric, ones, lu, onesided,
                     NULL, NULL, NULL, NULL, NULL, ones, ones, N - 4, '=');
  printf("%s: L u = %g\n", sw4ck_status_text(status), lu[CENTRE]);
  return status != SW4CK_OK;
}
