// The registry's entries for one vector width, which LANES and INSTRUCTIONS name.
#include "kernels/cpu/classic.h"
#include "kernels/cpu/fused.h"
#include "kernels/cpu/loops.h"

_Static_assert(sizeof(double) * WORK_SPACE <= CPU_WORK_SPACE_BYTES, "the stated size is too small");

static const char *obstacle(const Operands *op) {
  (void)op;
  return sw4ck_width_obstacle(LANES);
}

// Where a row and the halo after it fit in half the widest vector, four lanes give the same bits
// sooner.
static bool suits(const Operands *op) {
  return LANES < MOST_LANES || op->nx + REACH > MOST_LANES / 2;
}

#define OF_THIS_WIDTH .instructions = TEXT_OF(INSTRUCTIONS), .obstacle = obstacle, .suits = suits
#define CLASSIC_STAGE(name, planes, component, unused)                                             \
  {"classic_" #name "_" TEXT_OF(INSTRUCTIONS), planes, component, classic_##name},

KERNEL_LIST(JOINED(cpu_, INSTRUCTIONS)) {
  static const Kernel list[] = {
      {.variant = "fused",
       OF_THIS_WIDTH,
       .operations = {.centred = 400, .closure = 758},
       .takes_parts = true,
       .stage_count = 1,
       .stages = {{"fused_" TEXT_OF(INSTRUCTIONS), ALL_PLANES, ALL_COMPONENTS, fused}}},
      {.variant = "classic",
       OF_THIS_WIDTH,
       .operations = {CLASSIC_CENTRED_OPERATIONS, CLASSIC_CLOSURE_OPERATIONS},
       .stage_count = 5,
       .stages = {CLASSIC_STAGES(CLASSIC_STAGE, )}},
      {0}};
  return list;
}

const CpuLoops JOINED(sw4ck_cpu_loops_, LANES) = {TEXT_OF(INSTRUCTIONS), LANES, stream,
                                                  multiply_add};
