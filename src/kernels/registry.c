#include "kernels/registry.h"
#include "kernel_lists.h"
#include <string.h>

#define DECLARE(name) KERNEL_LIST(name);
ALL_KERNEL_LISTS(DECLARE)

#define MEMBER(name) KERNEL_LIST_NAME(name),
static const Kernel *(*const lists[])(void) = {ALL_KERNEL_LISTS(MEMBER)};

const Kernel *sw4ck_kernel(int index) {
  for (int n = 0; n < COUNT_OF(lists); n++)
    for (const Kernel *kernel = lists[n](); kernel->variant; kernel++)
      if (index-- == 0) return kernel;
  return NULL;
}

static bool is_first_of_variant(const Kernel *kernel) {
  const Kernel *first;
  FOR_EACH_KERNEL(first) {
    if (strcmp(first->variant, kernel->variant) == 0) break;
  }
  return first == kernel;
}

const char *sw4ck_variant_name(int index) {
  const Kernel *kernel;
  FOR_EACH_KERNEL(kernel) {
    if (kernel->operation == APPLY && is_first_of_variant(kernel) && index-- == 0)
      return kernel->variant;
  }
  return NULL;
}

const char *sw4ck_obstacle(const Kernel *kernel, const Operands *op) {
  if (kernel->geometry != op->geometry) return "it computes the other operator";
  if (kernel->skips_zeros && !op->has_sparse_tables)
    return "it needs closures whose tables have the zeros of SW4's";
  // SW4's routine has no strides of its own, and without a closure computes on the ghost planes.
  if (kernel->takes_sw4_arguments && (op->row != op->nx + 2 * REACH || op->component % op->plane))
    return "SW4's arguments need run.layout = unpadded";
  if (kernel->takes_sw4_arguments && !(op->closed[TOP] && op->closed[BOTTOM]))
    return "SW4's arguments need grid.closures = both";
  if (op->step.x && !kernel->takes_steps) return "it cannot take a time step";
  return kernel->obstacle ? kernel->obstacle(op) : NULL;
}

Standing sw4ck_standing(const Kernel *kernel, const Operands *op) {
  if (sw4ck_obstacle(kernel, op)) return BLOCKED;
  for (const Stage *stage = kernel->stages; stage < kernel->stages + kernel->stage_count; stage++)
    if (stage->uses_scratch && stage->uses_scratch()) return LAST_RESORT;
  return FIT;
}

static bool is_wanted(const Kernel *kernel, Wanted wanted) {
  return kernel->operation == wanted.operation && kernel->on_gpu == wanted.on_gpu &&
         (!wanted.variant || strcmp(kernel->variant, wanted.variant) == 0) &&
         (!wanted.instructions || strcmp(kernel->instructions, wanted.instructions) == 0);
}

const Kernel *sw4ck_default_kernel(Wanted wanted, const Operands *op) {
  const Kernel *kernel, *second_best = NULL;
  Standing best = BLOCKED;
  FOR_EACH_KERNEL(kernel) {
    Standing standing = is_wanted(kernel, wanted) ? sw4ck_standing(kernel, op) : BLOCKED;
    if (standing == FIT && (!kernel->suits || kernel->suits(op))) return kernel;
    if (standing <= best) continue;
    best = standing;
    second_best = kernel;
  }
  return second_best;
}

const Kernel *sw4ck_stepping_twin(const Kernel *kernel, const Operands *op) {
  if (kernel->takes_steps) return kernel;
  const Kernel *twin;
  FOR_EACH_KERNEL(twin) {
    if (strcmp(twin->variant, kernel->variant) == 0 && twin->on_gpu == kernel->on_gpu &&
        twin->skips_zeros == kernel->skips_zeros &&
        memcmp(&twin->shape, &kernel->shape, sizeof twin->shape) == 0 &&
        sw4ck_standing(twin, op) == FIT)
      break;
  }
  return twin;
}

const char *sw4ck_launch(const Kernel *kernel, const Application *application) {
  const char *error = NULL;
  for (int n = 0; n < kernel->stage_count && !error; n++)
    error = kernel->stages[n].launch(application);
  return error;
}
