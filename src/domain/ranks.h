// The job's ranks and what they do together. Every rank must make the same calls in the same order.
#pragma once

#include <stddef.h>

typedef struct {
  bool started; // whether MPI is running
  int rank, size;
  int node_rank, node_size;
  char library[256];
} Ranks;
extern Ranks ranks;

// Fails, on every task, if the launcher started tasks that MPI cannot join.
bool ranks_start(void);
void ranks_stop(void);

// True if no rank has failed. Otherwise every rank takes the lowest failing rank's failure.
bool agree(void);

typedef enum { SUM, MAXIMUM } Reduction;
void reduce_all(double *values, int count, Reduction reduction);
double reduced(double value, Reduction reduction);

// Rank 0's text, on every rank, to be freed.
char *share_text(char *text);

// Each rank's `bytes` in order of rank, to be freed; of the whole job, or of this node.
void *gather_all(const void *own, size_t bytes);
void *gather_on_node(const void *own, size_t bytes);

// False only if MPI says that it cannot take this back end's device pointers.
bool mpi_takes_device_memory(const char *backend);
