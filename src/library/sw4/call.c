#include "library/sw4/call.h"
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
    [PREDICTOR_ROUTINE] = "predfort_ci",
    [CORRECTOR_ROUTINE] = "corrfort_ci",
    [ACCELERATION_ROUTINE] = "dpdmtfort_ci",
    [MEMORY_PREDICTOR_ROUTINE] = "memvar_pred_fort_ci",
    [MEMORY_CORRECTOR_ROUTINE] = "memvar_corr_fort_ci",
    [MEMORY_ACCELERATION_ROUTINE] = "dpdmtfortatt_ci",
};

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
  static thread_local double *memory[KEPT_SPACES];
  static thread_local size_t room[KEPT_SPACES];
  if (bytes > room[space]) {
    free(memory[space]);
    room[space] = (bytes + LINE - 1) / LINE * LINE;
    memory[space] = aligned_alloc(LINE, room[space]);
    if (!memory[space]) stop_run("the adapter for SW4", SW4CK_OUT_OF_MEMORY);
  }
  return memory[space];
}

void sw4ck_stop_run(const Call *call, sw4ck_status status) {
  stop_run(routine_names[call->routine], status);
}

bool sw4ck_begin_call(Call *call) {
  size_t bytes = call->values * sizeof(double);
  call->own_result = call->is_ours && is_checking
                         ? memcpy(sw4ck_kept_space(COPY_OF_RESULT, bytes), call->result, bytes)
                         : call->result;
  return is_checking || !call->is_ours;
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
  double difference =
      call->is_ours ? relative_difference(call->result, call->own_result, call->values) : 0;
  pthread_mutex_lock(&tally_lock);
  Tally *tally = &tallies[call->routine];
  tally->compared += call->is_ours;
  tally->handed_back += !call->is_ours;
  tally->worst = fmax(tally->worst, difference);
  pthread_mutex_unlock(&tally_lock);
}
