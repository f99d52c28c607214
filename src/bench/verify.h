// Compares lu, point by point, with the direct formula evaluated on the host.
#pragma once

#include "bench/run.h"

typedef struct {
  double points, wrong; // over all ranks
  double max_error;     // as a share of the size of the terms
} Comparison;

// lu must hold its fill after one `update`. The first few wrong points go into the report.
Comparison verify_points(Run *run, sw4ck_update update);
