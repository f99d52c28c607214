// What srun, mpirun or flux say about this task, read from the environment.
#pragma once

#include <stdbool.h>

// This task's number; 0 without a launcher. It decides who prints while MPI is not running.
int launched_rank(void);

// Sets up the environment so that Open MPI starts, or fails where it could only abort.
bool prepare_open_mpi(void);

// Fails if several tasks were started, and MPI sees each alone.
bool check_tasks_joined(int mpi_size);
