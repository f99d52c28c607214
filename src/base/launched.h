// What srun, mpirun or flux say about this task in the environment, for code without MPI.
#pragma once

#include "base/portable.h"
#include <stdlib.h>

typedef struct {
  int rank, tasks;
} Launched;

// The innermost launcher counts: mpirun may run inside a Flux job inside a Slurm step.
static inline Launched as_launched(void) {
  const char *const names[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                  {"PMI_RANK", "PMI_SIZE"},
                                  {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                                  {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  for (int n = 0; n < COUNT_OF(names); n++) {
    const char *rank = getenv(names[n][0]), *tasks = getenv(names[n][1]);
    if (rank && tasks) return (Launched){(int)strtol(rank, NULL, 10), (int)strtol(tasks, NULL, 10)};
  }
  return (Launched){0, 1};
}
