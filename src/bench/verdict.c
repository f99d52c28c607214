#include "bench/verdict.h"
#include <stdlib.h>

static const char *const check_names[] = {
    [NOISE_AT_SAMPLE] = "on noise, against the reference",
    [NOISE_EVERYWHERE] = "on noise, against another variant",
    [ASSIGN_AT_SAMPLE] = "assign over NaN, with scaled tables, against the reference",
    [ASSIGN_EVERYWHERE] = "assign over NaN, with scaled tables, at every point",
    [FILL_AT_SAMPLE] = "the deck's fill, against the reference",
    [FILL_ASSIGNED] = "assign over NaN, with the deck's fill",
    [TIMED_APPLICATIONS] = "the applications that were timed"};

void fail_check(Verdict *verdict, char *text) {
  add_text(&verdict->failures, "%s, in check %d (%s)", text, verdict->check,
           check_names[verdict->check]);
  free(text);
}
