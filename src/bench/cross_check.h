// Covers the points that the reference operator has no time for: a kernel undoes the update, and
// nothing may be left of it.
#pragma once

#include "bench/run.h"
#include "bench/verdict.h"

// The block must hold `noise` after one update by the run's selection. Another variant undoes it.
void cross_check(const Run *run, const Recipe *noise, Verdict *verdict);

// The same after an assignment, which the run's own kernel undoes by the deck's update. That must
// be add or subtract, and have passed cross_check().
void check_assignment(const Run *run, const Recipe *noise, Verdict *verdict);
