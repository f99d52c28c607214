#include "domain/launcher.h"
#include "base/failure.h"
#include <stdlib.h>

// The innermost launcher comes first: mpirun may run inside a Flux job inside a Slurm step.
static const struct {
  const char *size, *rank;
} launchers[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                 {"PMI_SIZE", "PMI_RANK"},
                 {"FLUX_JOB_SIZE", "FLUX_TASK_RANK"},
                 {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};

static int launched(bool want_rank) {
  for (int n = 0; n < COUNT_OF(launchers); n++) {
    const char *size = getenv(launchers[n].size), *rank = getenv(launchers[n].rank);
    if (size && rank) return (int)strtol(want_rank ? rank : size, NULL, 10);
  }
  return want_rank ? 0 : 1;
}

int launched_rank(void) { return launched(true); }

bool check_tasks_joined(int mpi_size) {
  if (mpi_size > 1 || launched(false) <= 1) return true;
  return fail(MACHINE_FAILED,
              "%d tasks were started, but MPI cannot join them. Under Slurm use `srun --mpi=pmix` "
              "(`srun --mpi=list` shows the choices); "
              "otherwise use the mpirun of the MPI that sw4ck was built with",
              launched(false));
}

bool prepare_open_mpi(void) {
  if (getenv("PMIX_RANK")) return true;
  if (launched(false) > 1) return getenv("PMI_RANK") || check_tasks_joined(1);
  // One task needs no launcher, yet Open MPI aborts in a Slurm step that offers it no PMI.
  unsetenv("SLURM_STEP_ID");
  // Nor does it need a daemon or a network, which take a third of a second to start.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  return true;
}
