// Covers the points that the reference operator has no time for: a kernel of another variant undoes
// the update, and nothing may be left of it.
#pragma once

#include "bench/run.h"
#include "bench/verdict.h"

// The block must hold `noise` after one update by the run's selection.
void cross_check(const Run *run, const Recipe *noise, Verdict *verdict);
