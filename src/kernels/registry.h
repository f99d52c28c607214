// Every kernel of this build. The library, the tuner, the deck, the resource table and the tests
// all read this one list.
#pragma once

#include "stencil/operands.h"

// How a fused GPU kernel reads u and the coefficients.
typedef enum {
  READS_CACHED,  // from global memory, through the cache
  READS_STAGED,  // from shared memory, filled by cp.async
  READS_CARRIED, // in registers, fetched a plane ahead, with one plane in shared memory
  READS_TENSOR,  // from shared memory, filled by TMA
  READS_SKEWED,  // the same, from rows of odd length, which it cannot take as they are
} Reads;

// Of a GPU kernel's blocks.
typedef struct {
  int width, height, threads;
  Reads reads;
  int min_blocks;   // the launch bound
  int shared_bytes; // given at launch, and so unknown to the compiler
} Shape;

// Floating-point operations a point, a multiply-add counting as two; 0 if not known.
typedef struct {
  int centred, closure;
} Operations;

enum { ALL_COMPONENTS = -1, MOST_STAGES = 8 };

// A deck runs only the first. To say what they can take, the last two have an Operands whose nx is
// the length of a row, or the number of points.
typedef enum {
  APPLY,          // the operator, on all planes
  BOUNDARY_PLANE, // on one, which SW4 calls a window
  DAMP,
  UPDATE
} Operation;

// A part of an application that is launched and timed on its own.
typedef struct {
  const char *name; // on a GPU, the symbol that profilers show
  Planes planes;
  int component;                                         // of lu
  const char *(*launch)(const Application *application); // gives NULL, or what went wrong
  bool (*uses_scratch)(void);                            // on the current GPU; optional
} Stage;

typedef struct {       // NOLINT(clang-analyzer-optin.performance.Padding): in the order of reading
  const char *variant; // the value of run.variant, or another operation's name in reports
  Operation operation;
  Geometry geometry;
  bool skips_zeros; // it is for sparse tables only
  bool on_gpu;
  const char *instructions; // on the CPU, the value of kernel.simd
  Shape shape;
  Operations operations;
  bool takes_sw4_arguments; // it is a port of SW4's routine
  bool takes_parts;         // it can leave out the tiles that wait for a halo
  bool takes_steps;         // it can apply a Step
  bool is_for_study;        // it is short of registers or wavefronts on purpose
  // It sums each column from top to bottom, and so rounds unlike kernels that march from both ends.
  bool marches_down;
  // Why it cannot run on the current device and these arrays, or NULL. Optional.
  const char *(*obstacle)(const Operands *op);
  // Whether it is a good choice for these arrays without a trial. Optional.
  bool (*suits)(const Operands *op);
  int stage_count;
  Stage stages[MOST_STAGES];
} Kernel;

// Each file of kernels defines a list, which ends with a NULL variant and starts with the kernels
// to prefer. The build finds the files, and writes their names to kernel_lists.h.
#define KERNEL_LIST_NAME(name) sw4ck_kernels_##name
#define KERNEL_LIST(name) C_LINKAGE const Kernel *KERNEL_LIST_NAME(name)(void)

// NULL past the last.
C_LINKAGE const Kernel *sw4ck_kernel(int index);
C_LINKAGE const char *sw4ck_variant_name(int index);

C_LINKAGE const char *sw4ck_obstacle(const Kernel *kernel, const Operands *op);

// The one rule for what may run. A kernel that spills on this device runs only if no other can.
typedef enum { BLOCKED, LAST_RESORT, FIT } Standing;
C_LINKAGE Standing sw4ck_standing(const Kernel *kernel, const Operands *op);

// Which kernels are in question. A NULL text allows any.
typedef struct {
  Operation operation;
  bool on_gpu;
  const char *variant, *instructions;
} Wanted;

// The kernel to use when there is no time to try them all; NULL if none can run.
C_LINKAGE const Kernel *sw4ck_default_kernel(Wanted wanted, const Operands *op);

// This kernel, or its twin of the same shape and bits, that can take op's step; NULL if none can.
C_LINKAGE const Kernel *sw4ck_stepping_twin(const Kernel *kernel, const Operands *op);

// Launches the stages in turn. Gives NULL, or what went wrong.
C_LINKAGE const char *sw4ck_launch(const Kernel *kernel, const Application *application);

#define FOR_EACH_KERNEL(kernel) for (int index_ = 0; ((kernel) = sw4ck_kernel(index_)); index_++)
