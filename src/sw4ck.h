/* libsw4ck: SW4's 4th-order elastic operator L on a curvilinear or a Cartesian grid, applied
 * to your own arrays.
 *
 * No call prints, exits or keeps state. Threads may call at once, each with its own lu. */
#ifndef SW4CK_H
#define SW4CK_H

#ifdef __cplusplus
extern "C" {
#endif

#define SW4CK_API __attribute__((visibility("default")))

typedef enum {
  SW4CK_OK = 0,
  SW4CK_NULL_ARGUMENT,
  SW4CK_BAD_BOUNDS,
  SW4CK_TOO_FEW_PLANES,
  SW4CK_BAD_UPDATE,
  SW4CK_OUT_OF_MEMORY,
  SW4CK_NO_GPU_SUPPORT,
  SW4CK_DEVICE_ERROR,
  SW4CK_BAD_SPACING,
  SW4CK_BAD_WINDOW
} sw4ck_status;

typedef enum {
  SW4CK_SUBTRACT, /* lu -= L u */
  SW4CK_ADD,      /* lu += L u */
  SW4CK_ASSIGN    /* lu = L u; lu is not read */
} sw4ck_update;

/* Inclusive index bounds in i, j and k, with any origin. */
typedef struct {
  int first[3], last[3];
} sw4ck_bounds;

/* One boundary closure in SW4's order, in host memory. Indices count from 0. */
typedef struct {
  const double *acof;  /* A[k + 6 q + 48 m], 384 values */
  const double *bope;  /* B[k + 6 q], 48 values */
  const double *ghcof; /* g[k], 6 values */
} sw4ck_closure;

/* Arrays are planar and unpadded: i runs fastest, then j, k and the component. */
typedef struct {
  sw4ck_bounds stored;   /* what every array holds */
  sw4ck_bounds computed; /* where lu is written: two or more points inside `stored` on each side */
  const double *u;       /* 3 components; must not overlap lu */
  const double *mu, *lambda;
  const double *metric; /* 4 components */
  const double *jacobian;
  const double *stretch_x, *stretch_y; /* one value for each stored i, and each stored j */
  double *lu;                          /* 3 components */
  sw4ck_update update;
  /* Closures on the first and the last six computed planes; NULL for centred differences.
   * One needs 8 computed planes, both need 12. */
  const sw4ck_closure *top, *bottom;
} sw4ck_problem;

/* Arrays in host memory. Uses the caller's OpenMP thread count and returns when lu is complete. */
SW4CK_API sw4ck_status sw4ck_apply_host(const sw4ck_problem *problem);

/* Arrays on the current device. Queues the work on `stream` (a hipStream_t or cudaStream_t; NULL
 * for the default) and returns. `problem` and its closures may be freed at once. */
SW4CK_API sw4ck_status sw4ck_apply_device(const sw4ck_problem *problem, void *stream);

/* The same on a Cartesian grid, which needs no metric. */
typedef struct {
  sw4ck_bounds stored, computed;
  const double *u, *mu, *lambda;
  double spacing;
  const double *stretch_x, *stretch_y;
  const double *stretch_z; /* one value for each stored k; none may be 0 */
  double *lu;
  sw4ck_update update;
  const sw4ck_closure *top, *bottom;
} sw4ck_cartesian_problem;

SW4CK_API sw4ck_status sw4ck_apply_cartesian_host(const sw4ck_cartesian_problem *problem);
SW4CK_API sw4ck_status sw4ck_apply_cartesian_device(const sw4ck_cartesian_problem *problem,
                                                    void *stream);

/* A time step, fused with the operator: lu = a x + b y + c L u / density, at the computed points.
 * The problem's `update` is not used. x and y have three components, and may be u or lu itself.
 * SW4's predictor is {2, -1, dt^2, u, previous, rho}; its corrector {1, 0, dt^4/12, lu, NULL, rho}.
 */
typedef struct {
  double a, b, c;
  const double *x;
  const double *y;       /* NULL leaves its term out */
  const double *density; /* NULL stands for 1 */
} sw4ck_step;

SW4CK_API sw4ck_status sw4ck_step_host(const sw4ck_problem *problem, const sw4ck_step *step);
SW4CK_API sw4ck_status sw4ck_step_device(const sw4ck_problem *problem, const sw4ck_step *step,
                                         void *stream);
SW4CK_API sw4ck_status sw4ck_step_cartesian_host(const sw4ck_cartesian_problem *problem,
                                                 const sw4ck_step *step);
SW4CK_API sw4ck_status sw4ck_step_cartesian_device(const sw4ck_cartesian_problem *problem,
                                                   const sw4ck_step *step, void *stream);

typedef enum { SW4CK_TOP, SW4CK_BOTTOM } sw4ck_side;

/* L u on the first or the last computed plane alone, whose side must have a closure. The stored
 * planes need only include the eight next to that side. The problem's lu holds just the one plane,
 * and its u the planes named here: those eight and the ghost plane, or more. */
typedef struct {
  sw4ck_side side;
  int u_first_k, u_last_k;
} sw4ck_window;

SW4CK_API sw4ck_status sw4ck_apply_window_host(const sw4ck_problem *problem,
                                               const sw4ck_window *window);
SW4CK_API sw4ck_status sw4ck_apply_window_device(const sw4ck_problem *problem,
                                                 const sw4ck_window *window, void *stream);
SW4CK_API sw4ck_status sw4ck_apply_cartesian_window_host(const sw4ck_cartesian_problem *problem,
                                                         const sw4ck_window *window);
SW4CK_API sw4ck_status sw4ck_apply_cartesian_window_device(const sw4ck_cartesian_problem *problem,
                                                           const sw4ck_window *window,
                                                           void *stream);

/* A sentence that describes the status. */
SW4CK_API const char *sw4ck_status_text(sw4ck_status status);

#ifdef __cplusplus
}
#endif
#endif
