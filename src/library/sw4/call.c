#include "library/sw4/call.h"
#include "base/launched.h"
#include "library/sw4/branch.h"
#include "library/sw4/failing.h"
#include "library/sw4/host_program.h"
#include "library/sw4/kept_space.h"
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const routine_names[ROUTINES] = {
    [CURVILINEAR_ROUTINE] = "curvilinear4sg_ci",
    [CURVILINEAR_WINDOW_ROUTINE] = "curvilinear4sgwind",
    [CARTESIAN_ROUTINE] = "rhs4th3fort_ci",
    [STRETCHED_ROUTINE] = "rhs4th3fortsgstr_ci",
    [CARTESIAN_WINDOW_ROUTINE] = "rhs4th3wind",
    [CURVILINEAR_DAMPING_ROUTINE] = "addsgd4c_ci",
    [CARTESIAN_DAMPING_ROUTINE] = "addsgd4_ci",
    [CURVILINEAR_DAMPING_6_ROUTINE] = "addsgd6c_ci",
    [CARTESIAN_DAMPING_6_ROUTINE] = "addsgd6_ci",
    [PREDICTOR_ROUTINE] = "predfort_ci",
    [CORRECTOR_ROUTINE] = "corrfort_ci",
    [ACCELERATION_ROUTINE] = "dpdmtfort_ci",
    [MEMORY_PREDICTOR_ROUTINE] = "memvar_pred_fort_ci",
    [MEMORY_CORRECTOR_ROUTINE] = "memvar_corr_fort_ci",
    [MEMORY_ACCELERATION_ROUTINE] = "dpdmtfortatt_ci",
};

typedef struct {
  long compared, wrong, handed_back;
  double worst;
} Tally;

static bool is_checking;
static Tally tallies[ROUTINES];
static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;

// This runs after the program's own handlers, so its files are closed when the exit code changes.
__attribute__((destructor)) static void finish_checking(void) {
  if (!is_checking) return;
  int rank = as_launched().rank;
  long wrong = 0;
  for (Routine routine = 0; routine < ROUTINES; routine++) {
    const Tally *t = &tallies[routine];
    wrong += t->wrong;
    if (t->compared + t->handed_back == 0)
      fprintf(stderr, "sw4ck: rank %d: %s: never called\n", rank, routine_names[routine]);
    else
      fprintf(stderr,
              "sw4ck: rank %d: %s: %ld calls compared, worst difference %.2g of the largest value; "
              "%ld left to SW4\n",
              rank, routine_names[routine], t->compared, t->worst, t->handed_back);
  }
  if (wrong == 0) return;
  fprintf(stderr, "sw4ck: rank %d: the check FAILED in %ld call(s)\n", rank, wrong);
  fflush(NULL);
  _Exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void read_environment(void) {
  const char *check = getenv("SW4CK_CHECK");
  is_checking = check && *check && strcmp(check, "0") != 0;
}

bool sw4ck_is_checking(void) { return is_checking; }

double sw4ck_largest(const double *values, size_t count) {
  double largest = 0;
  values = sw4ck_view(FIRST_VIEW, values, count);
  for (size_t n = 0; n < count; n++) largest = larger(fabs(values[n]), largest);
  return largest;
}

void sw4ck_require(const Call *call, sw4ck_status status) {
  if (status != SW4CK_OK) sw4ck_stop_run(routine_names[call->routine], status);
}

bool sw4ck_begin_call(Call *call) {
  sw4ck_note_call();
  size_t bytes = call->values * sizeof(double);
  call->own_result = call->result;
  if (call->is_ours && is_checking) {
    call->own_result = sw4ck_kept_space(COPY_OF_RESULT, bytes);
    sw4ck_require_device(sw4ck_copy(call->own_result, call->result, bytes));
  }
  return is_checking || !call->is_ours;
}

static double largest_difference(const double *ours, const double *theirs, size_t count) {
  double difference = 0;
  ours = sw4ck_view(FIRST_VIEW, ours, count);
  theirs = sw4ck_view(SECOND_VIEW, theirs, count);
  for (size_t n = 0; n < count; n++) {
    if (isnan(ours[n]) != isnan(theirs[n])) return INFINITY;
    difference = fmax(difference, fabs(ours[n] - theirs[n]));
  }
  return difference;
}

void sw4ck_end_call(const Call *call) {
  if (call->is_ours && call->waits) sw4ck_require_device(sw4ck_await_queue());
  if (!is_checking) return;
  // A result may be a small difference of large terms, and the kernels take denormals for zero.
  constexpr double TOLERANCE = 1e-12;
  constexpr double NEGLIGIBLE = 1e-250;
  size_t values = call->is_ours ? call->values : 0;
  double difference = largest_difference(call->result, call->own_result, values);
  double largest = sw4ck_largest(call->own_result, values);
  double share = difference <= NEGLIGIBLE ? 0 : difference / largest;
  bool is_wrong =
      isinf(difference) || difference > TOLERANCE * (largest + call->terms) + NEGLIGIBLE;
  pthread_mutex_lock(&tally_lock);
  Tally *tally = &tallies[call->routine];
  tally->compared += call->is_ours;
  tally->handed_back += !call->is_ours;
  tally->worst = fmax(tally->worst, share);
  if (is_wrong && tally->wrong++ == 0)
    fprintf(stderr, "sw4ck: rank %d: %s differs from SW4's by %.2g of the largest value\n",
            as_launched().rank, routine_names[call->routine], share);
  pthread_mutex_unlock(&tally_lock);
}
