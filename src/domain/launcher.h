// What srun, mpirun or flux say about this task, read from the environment.
#pragma once

// This task's number; 0 without a launcher. It decides who prints while MPI is not running.
int launched_rank(void);

// `library` is what MPI_Get_library_version() gives.

// Sets up the environment so that MPI starts, or fails where it could only abort.
bool prepare_mpi(const char *library);

// Fails if several tasks were started, and MPI sees each alone.
bool check_tasks_joined(const char *library, int mpi_size);
