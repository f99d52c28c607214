// The registry's entries for one vector width, which LANES and INSTRUCTIONS name.
#include "kernels/cpu/classic.h"
#include "kernels/cpu/combination.h"
#include "kernels/cpu/damping.h"
#include "kernels/cpu/fused.h"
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

static const char *window_obstacle(const Operands *op) {
  return op->nx < LANES ? "a row is shorter than a vector" : obstacle(op);
}

#define NAMED(name, suffix) name "_" TEXT_OF(INSTRUCTIONS) suffix
#define OF_THIS_WIDTH(geometry_)                                                                   \
  .geometry = (geometry_), .instructions = TEXT_OF(INSTRUCTIONS), .suits = suits
#define ONE_STAGE(name, launch)                                                                    \
  .stage_count = 1, .stages = {{name, ALL_PLANES, ALL_COMPONENTS, launch}}

#define FUSED(geometry, suffix, launch, ...)                                                       \
  {.variant = "fused",                                                                             \
   OF_THIS_WIDTH(geometry),                                                                        \
   .obstacle = obstacle,                                                                           \
   .takes_parts = true,                                                                            \
   ONE_STAGE(NAMED("fused", suffix), launch),                                                      \
   __VA_ARGS__}
#define CLASSIC_STAGE(name, planes, component, geometry, suffix)                                   \
  {NAMED("classic_" #name, suffix), planes, component, classic_##name##_##geometry},
#define CLASSIC(geometry, suffix, ...)                                                             \
  {.variant = "classic",                                                                           \
   OF_THIS_WIDTH(geometry),                                                                        \
   .obstacle = obstacle,                                                                           \
   .stage_count = 5,                                                                               \
   .stages = {CLASSIC_STAGES(CLASSIC_STAGE, geometry, suffix)},                                    \
   __VA_ARGS__}
#define WINDOW(geometry, suffix)                                                                   \
  {.variant = WINDOW_VARIANT,                                                                      \
   OF_THIS_WIDTH(geometry),                                                                        \
   .obstacle = window_obstacle,                                                                    \
   ONE_STAGE(NAMED("window", suffix), apply_window)}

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
      WINDOW(CURVILINEAR, ""),
      WINDOW(CARTESIAN, "_cartesian"),
      {0}};
  return list;
}

const CpuLoops JOINED(sw4ck_cpu_loops_, LANES) = {TEXT_OF(INSTRUCTIONS), LANES, stream,
                                                  multiply_add,          damp,  combine};
