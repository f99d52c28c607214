#include "library/sw4/call.h"
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const routine_names[ROUTINES] = {[CURVILINEAR_ROUTINE] = "curvilinear4sg_ci",
                                                    [CURVILINEAR_WINDOW_ROUTINE] =
                                                        "curvilinear4sgwind",
                                                    [CARTESIAN_ROUTINE] = "rhs4th3fort_ci",
                                                    [STRETCHED_ROUTINE] = "rhs4th3fortsgstr_ci",
                                                    [CARTESIAN_WINDOW_ROUTINE] = "rhs4th3wind"};

typedef struct {
  long compared, handed_back;
  double worst;
} Tally;

static bool is_checking;
static Tally tallies[ROUTINES];
static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;

static void stop_run(const char *place, sw4ck_status status) {
  fprintf(stderr, "sw4ck: %s: %s\n", place, sw4ck_status_text(status));
  exit(EXIT_FAILURE);
}

static void print_tallies(void) {
  for (Routine routine = 0; routine < ROUTINES; routine++) {
    const Tally *t = &tallies[routine];
    if (t->compared + t->handed_back > 0)
      fprintf(stderr,
              "sw4ck: %s: %ld calls compared, worst difference %.2g of the largest value; %ld left "
              "to SW4\n",
              routine_names[routine], t->compared, t->worst, t->handed_back);
  }
}

__attribute__((constructor)) static void read_environment(void) {
  const char *check = getenv("SW4CK_CHECK");
  is_checking = check && *check && strcmp(check, "0") != 0;
  if (is_checking) atexit(print_tallies);
}

double *sw4ck_kept_space(KeptSpace space, size_t bytes) {
  enum { LINE = 64 };
  static _Thread_local double *memory[KEPT_SPACES];
  static _Thread_local size_t room[KEPT_SPACES];
  if (bytes > room[space]) {
    free(memory[space]);
    room[space] = (bytes + LINE - 1) / LINE * LINE;
    memory[space] = aligned_alloc(LINE, room[space]);
    if (!memory[space]) stop_run("the adapter for SW4", SW4CK_OUT_OF_MEMORY);
  }
  return memory[space];
}

static double *kernel_space(size_t bytes) { return sw4ck_kept_space(KERNEL_SPACE, bytes); }

static int stored_points(const sw4ck_problem *p, int direction) {
  return p->stored.last[direction] - p->stored.first[direction] + 1;
}

static size_t values_of_lu(const Call *call) {
  const sw4ck_problem *p = &call->request.problem;
  return (size_t)3 * call->lu_planes * stored_points(p, 1) * stored_points(p, 0);
}

// Where it assigns, SW4 zeroes all of lu first. Only the points that are not computed show that.
static void zero_the_rest(const Call *call) {
  const sw4ck_problem *p = &call->request.problem;
  size_t row = stored_points(p, 0), plane = row * stored_points(p, 1), halo = REACH * (row + 1);
#pragma omp parallel for schedule(static)
  for (int n = 0; n < 3 * call->lu_planes; n++) {
    double *values = p->lu + n * plane;
    int k = p->stored.first[2] + n % call->lu_planes;
    if (!call->request.window && (k < p->computed.first[2] || k > p->computed.last[2])) {
      memset(values, 0, plane * sizeof *values);
      continue;
    }
    memset(values, 0, halo * sizeof *values);
    for (size_t end = halo + row - REACH; end < plane - halo; end += row)
      memset(values + end - REACH, 0, sizeof *values * 2 * REACH);
    memset(values + plane - halo, 0, halo * sizeof *values);
  }
}

bool sw4ck_begin_call(Call *call) {
  Request *request = &call->request;
  call->own_lu = request->problem.lu;
  call->is_ours = call->is_ours && sw4ck_check_request(request) == SW4CK_OK;
  if (!call->is_ours) return true;
  if (is_checking) {
    size_t bytes = values_of_lu(call) * sizeof(double);
    call->own_lu = memcpy(sw4ck_kept_space(COPY_OF_LU, bytes), request->problem.lu, bytes);
  }
  request->work_space = kernel_space;
  sw4ck_status status = sw4ck_serve_request(request);
  if (status != SW4CK_OK) stop_run(routine_names[call->routine], status);
  if (request->problem.update == SW4CK_ASSIGN) zero_the_rest(call);
  return is_checking;
}

static double relative_difference(const double *ours, const double *theirs, size_t count) {
  double difference = 0, largest = 0;
  for (size_t n = 0; n < count; n++) {
    if (isnan(ours[n]) != isnan(theirs[n])) return INFINITY;
    difference = fmax(difference, fabs(ours[n] - theirs[n]));
    largest = fmax(largest, fabs(theirs[n]));
  }
  return difference == 0 ? 0 : difference / largest;
}

void sw4ck_end_call(const Call *call) {
  if (!is_checking) return;
  double difference = call->is_ours ? relative_difference(call->request.problem.lu, call->own_lu,
                                                          values_of_lu(call))
                                    : 0;
  pthread_mutex_lock(&tally_lock);
  Tally *tally = &tallies[call->routine];
  tally->compared += call->is_ours;
  tally->handed_back += !call->is_ours;
  tally->worst = fmax(tally->worst, difference);
  pthread_mutex_unlock(&tally_lock);
}
