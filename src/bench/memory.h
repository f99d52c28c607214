// Whether a run fits the machine.
#pragma once

#include "bench/run.h"

// Plans the rank's block, and fails unless it fits with all else that the run will allocate.
bool plan_memory(Run *run);
