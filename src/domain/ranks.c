#include "domain/ranks.h"
#include "base/failure.h"
#include "base/temporary_files.h"
#include "domain/launcher.h"
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

Ranks ranks = {.size = 1, .node_size = 1};
static MPI_Comm node;

static void abort_job(int code) {
  remove_temporary_files();
  MPI_Abort(MPI_COMM_WORLD, code);
}

static void on_mpi_error(MPI_Comm *communicator, int *error,
                         ...) { // NOLINT: MPI sets the signature
  (void)communicator;
  char text[MPI_MAX_ERROR_STRING];
  int length;
  MPI_Error_string(*error, text, &length);
  abandon(text);
}

bool ranks_start(void) {
  int provided, length;
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  MPI_Get_library_version(version, &length); // one of the few calls that may come first
  if (!prepare_mpi(version)) return false;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  ranks.started = true;
  end_other_ranks = abort_job;
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(on_mpi_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
  if (!check_tasks_joined(version, ranks.size)) return false;
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &ranks.node_rank);
  MPI_Comm_size(node, &ranks.node_size);
  snprintf(ranks.library, sizeof ranks.library, "%.*s", (int)strcspn(version, ",\n"), version);
  for (char *tab = ranks.library; (tab = strchr(tab, '\t'));) *tab = ' ';
  return true;
}

void ranks_stop(void) {
  if (ranks.started) MPI_Finalize();
}

bool agree(void) {
  if (ranks.size == 1) return !failure.code;
  int first = failure.code ? ranks.rank : ranks.size, failing = failure.code != 0;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first == ranks.size) return true;
  MPI_Allreduce(MPI_IN_PLACE, &failing, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  Failure shared = failure;
  MPI_Bcast(&shared, sizeof shared, MPI_BYTE, first, MPI_COMM_WORLD);
  failure = shared;
  if (failing == ranks.size || shared.code == BAD_INPUT) return false;
  take_failure();
  return fail(shared.code, "rank %d: %s", first, shared.message);
}

void reduce_all(double *values, int count, Reduction reduction) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, reduction == SUM ? MPI_SUM : MPI_MAX,
                MPI_COMM_WORLD);
}

double reduced(double value, Reduction reduction) {
  reduce_all(&value, 1, reduction);
  return value;
}

char *share_text(char *text) {
  int size = ranks.rank == 0 ? (int)strlen(text) + 1 : 0;
  MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (ranks.rank != 0) text = allocate(size, 1);
  MPI_Bcast(text, size, MPI_CHAR, 0, MPI_COMM_WORLD);
  return text;
}

static void *gather(const void *own, size_t bytes, MPI_Comm communicator, int members) {
  void *all = allocate(members, bytes);
  MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, communicator);
  return all;
}

void *gather_all(const void *own, size_t bytes) {
  return gather(own, bytes, MPI_COMM_WORLD, ranks.size);
}

void *gather_on_node(const void *own, size_t bytes) {
  return gather(own, bytes, node, ranks.node_size);
}

bool mpi_takes_device_memory(const char *backend) {
#ifdef MPIX_CUDA_AWARE_SUPPORT
  if (strcmp(backend, "cuda") == 0) return MPIX_Query_cuda_support();
#endif
#ifdef MPIX_ROCM_AWARE_SUPPORT
  if (strcmp(backend, "hip") == 0) return MPIX_Query_rocm_support();
#endif
#ifdef MPIX_GPU_SUPPORT_HIP
  int supported;
  MPIX_GPU_query_support(strcmp(backend, "hip") == 0 ? MPIX_GPU_SUPPORT_HIP : MPIX_GPU_SUPPORT_CUDA,
                         &supported);
  if (!supported) return false;
#endif
  (void)backend;
  return true;
}
