#include "domain/launcher.h"
#include "base/failure.h"
#include "base/launched.h"
#include "base/texts.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int launched_rank(void) { return as_launched().rank; }

static bool is_open_mpi(const char *library) { return strstr(library, "Open MPI"); }

static const char *slurm_plug_in(const char *library) {
  if (strcasestr(library, "CRAY MPICH")) return "cray_shasta";
  return is_open_mpi(library) || strstr(library, "--with-pmix") ? "pmix" : "pmi2";
}

bool check_tasks_joined(const char *library, int mpi_size) {
  if (mpi_size > 1 || as_launched().tasks <= 1) return true;
  return fail(MACHINE_FAILED,
              "%d tasks were started, but MPI cannot join them. Under Slurm use `srun --mpi=%s` "
              "(`srun --mpi=list` shows the choices); "
              "otherwise use the mpirun of the MPI that sw4ck was built with",
              as_launched().tasks, slurm_plug_in(library));
}

static bool prepare_open_mpi(const char *library) {
  if (getenv("PMIX_RANK")) return true;
  if (as_launched().tasks > 1)
    return getenv("PMI_RANK") || getenv("FLUX_PMI_LIBRARY_PATH") || check_tasks_joined(library, 1);
  // One task needs no launcher, yet Open MPI aborts in a Slurm step or a Flux job without a PMI.
  unsetenv("SLURM_STEP_ID");
  unsetenv("FLUX_JOB_ID");
  // Nor does it need a daemon or a network, which take a third of a second to start.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  return true;
}

// MPICH aborts when it is offered PMIx alone, unless it was built for that.
static bool prepare_mpich(const char *library) {
  if (!getenv("PMIX_RANK") || getenv("PMI_RANK") || strcmp(slurm_plug_in(library), "pmi2") != 0)
    return true;
  if (as_launched().tasks > 1) return check_tasks_joined(library, 1);
  for (char **entry = environ; *entry;) {
    if (strncmp(*entry, "PMIX_", 5) != 0) {
      entry++;
      continue;
    }
    char *name = new_text("%.*s", (int)strcspn(*entry, "="), *entry);
    unsetenv(name);
    free(name);
    entry = environ;
  }
  return true;
}

bool prepare_mpi(const char *library) {
  if (is_open_mpi(library)) return prepare_open_mpi(library);
  return strncmp(library, "MPICH", 5) != 0 || prepare_mpich(library);
}
