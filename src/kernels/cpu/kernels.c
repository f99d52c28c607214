// The registry's entries for one vector width, which LANES and INSTRUCTIONS name.
#include "kernels/cpu/classic.h"
#include "kernels/cpu/damping.h"
#include "kernels/cpu/fused.h"
#include "kernels/cpu/linear_update.h"
#include "kernels/cpu/loops.h"
#include "kernels/cpu/window.h"

static_assert(sizeof(double) * WORK_SPACE <= CPU_WORK_SPACE_BYTES, "the stated size is too small");

static const char *obstacle(const Operands *op) {
  (void)op;
  return sw4ck_width_obstacle(LANES);
}

// Where a row and the halo after it fit in half the widest vector, four lanes give the same bits
// sooner.
static bool suits(const Operands *op) {
  return LANES < MOST_LANES || op->nx + REACH > MOST_LANES / 2;
}

static const char *row_obstacle(const Operands *op) {
  return op->nx < LANES ? "a row is shorter than a vector" : obstacle(op);
}

static const char *update_obstacle(const Operands *op) {
  return op->nx < 2 * LANES ? "there are too few points for two vectors" : obstacle(op);
}

#define NAMED(name, suffix) name "_" TEXT_OF(INSTRUCTIONS) suffix
#define OF_THIS_WIDTH(geometry_)                                                                   \
  .geometry = (geometry_), .instructions = TEXT_OF(INSTRUCTIONS), .suits = suits
#define ONE_STAGE(name, launch)                                                                    \
  .stage_count = 1, .stages = {{name, ALL_PLANES, ALL_COMPONENTS, launch, NULL}}

#define FUSED(geometry, suffix, launch, ...)                                                       \
  {.variant = "fused",                                                                             \
   OF_THIS_WIDTH(geometry),                                                                        \
   .obstacle = obstacle,                                                                           \
   .takes_parts = true,                                                                            \
   .takes_steps = true,                                                                            \
   ONE_STAGE(NAMED("fused", suffix), launch),                                                      \
   __VA_ARGS__}
#define CLASSIC_STAGE(name, planes, component, geometry, suffix)                                   \
  {NAMED("classic_" #name, suffix), planes, component, classic_##name##_##geometry, NULL},
#define CLASSIC(geometry, suffix, ...)                                                             \
  {.variant = "classic",                                                                           \
   OF_THIS_WIDTH(geometry),                                                                        \
   .obstacle = obstacle,                                                                           \
   .stage_count = 5,                                                                               \
   .stages = {CLASSIC_STAGES(CLASSIC_STAGE, geometry, suffix)},                                    \
   __VA_ARGS__}
#define OTHER(operation_, name, geometry, suffix, obstacle_, launch)                               \
  {.variant = name,                                                                                \
   .operation = (operation_),                                                                      \
   OF_THIS_WIDTH(geometry),                                                                        \
   .obstacle = (obstacle_),                                                                        \
   ONE_STAGE(NAMED(name, suffix), launch)}

KERNEL_LIST(JOINED(cpu_, INSTRUCTIONS)) {
  static const Kernel list[] = {
      FUSED(CURVILINEAR, "_sparse", fused_sparse, .skips_zeros = true,
            .operations = {.centred = 400, .closure = 517}),
      FUSED(CURVILINEAR, "", fused, .operations = {.centred = 400, .closure = 758}),
      FUSED(CARTESIAN, "_cartesian_sparse", fused_sparse, .skips_zeros = true),
      FUSED(CARTESIAN, "_cartesian", fused, ),
      CLASSIC(CURVILINEAR, "",
              .operations = {CLASSIC_CENTRED_OPERATIONS, CLASSIC_CLOSURE_OPERATIONS}),
      CLASSIC(CARTESIAN, "_cartesian", ),
      OTHER(BOUNDARY_PLANE, "window", CURVILINEAR, "", row_obstacle, apply_window),
      OTHER(BOUNDARY_PLANE, "window", CARTESIAN, "_cartesian", row_obstacle, apply_window),
      OTHER(DAMP, "damping", CURVILINEAR, "", row_obstacle, damp),
      OTHER(DAMP, "damping", CARTESIAN, "_cartesian", row_obstacle, damp),
      OTHER(UPDATE, "update", CURVILINEAR, "", update_obstacle, combine),
      {0}};
  return list;
}

const CpuLoops JOINED(sw4ck_cpu_loops_, LANES) = {TEXT_OF(INSTRUCTIONS), LANES, stream,
                                                  multiply_add};
