// Compares lu, point by point, with the reference operator.
#pragma once

#include "bench/run.h"
#include "bench/verdict.h"
#include "reference/operator.h"

// The block must hold the recipe's fill after one `update` by the run's selection and tables.
void judge_points(const Run *run, const Recipe *recipe, sw4ck_update update, Verdict *verdict);

// The reference's view of arrays whose plane 0 is the grid's plane `first_plane`.
ReferenceProblem reference_view(const Run *run, const Operands *op, int first_plane);
