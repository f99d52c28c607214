#include "resources/causes.h"
#include "base/portable.h"
#include "resources/occupancy.h"
#include "resources/scan.h"
#include <math.h>

// A block of this size can have all the registers that a thread may, on every chip.
enum { ROOMY_BLOCK = 256, DEFAULT_BLOCK = 1024 };

static const char *registers_in(const Usage *usage) {
  if (usage->is_nvidia) return "registers";
  return has_unified_registers(usage->arch) ? "VGPRs and AGPRs" : "VGPRs";
}

// The compiler may take fewer registers than it is allowed, so this is the most that it can cost.
static char *cost_of_room(const Usage *usage, int threads) {
  Usage cured = *usage;
  int ceiling = register_budget(usage).ceiling;
  cured.figures[REGISTERS] = ceiling;
  cured.figures[AGPRS] = 0;
  cured.figures[BLOCK_THREADS] = threads;
  double before = occupancy_of(usage).waves, after = occupancy_of(&cured).waves;
  if (!(after < before)) return new_text("allows %d, at no cost in occupancy", ceiling);
  return new_text("allows %d, and occupancy may fall from %g to %g wavefront%s per SIMD", ceiling,
                  before, after, after == 1 ? "" : "s");
}

// Takes over `reason`.
static Diagnosis needs_room(const Usage *usage, const char *cause, int cap, char *reason) {
  int stated = usage->figures[BLOCK_THREADS];
  int threads = stated > 0 ? min_int(stated, ROOMY_BLOCK) : ROOMY_BLOCK;
  bool has_none = strcmp(cause, "no_launch_bound") == 0;
  // Without the second argument, ptxas may still trade a few spills for occupancy.
  char *bound = after(usage->symbol, "__omp_offloading") ? new_text("thread_limit(%d)", threads)
                : has_none && !usage->is_nvidia ? new_text("__launch_bounds__(%d)", threads)
                                                : new_text("__launch_bounds__(%d, 1)", threads);
  char *cost = cost_of_room(usage, threads);
  char *advice = new_text("Capped at %d %s: %s. %s %s%s; that %s.", cap, registers_in(usage),
                          reason, has_none ? "Add" : "Use", bound,
                          threads == stated ? "" : " and launch no larger blocks", cost);
  free(reason);
  free(bound);
  free(cost);
  return (Diagnosis){cause, advice};
}

static Diagnosis has_all_registers(const Usage *usage, int ceiling) {
  const char *parked = usage->figures[AGPR_SPILLS] > 0 && usage->figures[SCRATCH_BYTES] == 0
                           ? " The spills go to AGPRs, which costs moves but no memory."
                           : "";
  return (Diagnosis){"register_file",
                     new_text("The chip gives a thread no more than %d %s, so no launch bound "
                              "helps. Keep fewer values live, by splitting the kernel or unrolling "
                              "less; --annotate shows where most are.%s",
                              ceiling, registers_in(usage), parked)};
}

static Diagnosis cannot_tell(const char *choices) {
  return (Diagnosis){NULL, new_text("This file does not show whether the cause is %s. Give the "
                                    "object file, or the linked program.",
                                    choices)};
}

static Diagnosis diagnose_amd_bound(const Usage *usage, RegisterBudget budget) {
  int threads = usage->figures[BLOCK_THREADS];
  if (budget.waves > budget.block_waves)
    return needs_room(usage, "launch_bound", budget.cap,
                      new_text("the launch bound's second argument, or amdgpu_waves_per_eu, asks "
                               "for room for %d wavefronts per SIMD",
                               budget.waves));
  if (threads == DEFAULT_BLOCK)
    return needs_room(usage, "no_launch_bound", budget.cap,
                      new_text("with no launch bound, or one of 1024, 1024 threads are assumed"));
  return needs_room(usage, "launch_bound", budget.cap,
                    new_text("the launch bound allows blocks of %d threads", threads));
}

static Diagnosis diagnose_nvidia_bound(const Usage *usage, RegisterBudget budget) {
  int threads = usage->figures[BLOCK_THREADS], limit = usage->figures[REGISTER_LIMIT];
  const char *cause = threads == UNKNOWN ? "no_launch_bound" : "launch_bound";
  if (limit >= budget.ceiling)
    return needs_room(usage, cause, usage->figures[REGISTERS],
                      new_text("no launch bound says how many blocks to make room for, so ptxas "
                               "chose occupancy"));
  if (threads == UNKNOWN)
    return needs_room(usage, cause, limit,
                      new_text("with no launch bound, -maxrregcount applies, or else __maxnreg__, "
                               "which must go"));
  if (limit < registers_for_blocks(usage, 1))
    return needs_room(usage, cause, limit,
                      new_text("the launch bound's second argument asks for room for several "
                               "blocks of %d threads",
                               threads));
  return needs_room(usage, cause, limit,
                    new_text("the launch bound allows blocks of %d threads", threads));
}

static Diagnosis makes_calls(const Usage *usage) {
  const char *advice =
      usage->is_function
          ? "This function is called and not inlined, so it keeps values on the stack. Mark it "
            "__forceinline__, and turn recursion into a loop."
      : usage->figures[DYNAMIC_STACK] > 0
          ? "Its stack has no bound, through recursion, alloca() or a call by pointer. Use a loop, "
            "an array of fixed size, or a switch over inlined functions."
          : "It calls a function that is not inlined, which needs a stack. Mark the function "
            "__forceinline__ and define it in the same file, and take out any printf().";
  return (Diagnosis){"calls", new_text("%s", advice)};
}

static Diagnosis diagnose_spills(const Usage *usage) {
  const int *figures = usage->figures;
  RegisterBudget budget = register_budget(usage);
  bool is_at_ceiling =
      usage->is_nvidia ? figures[REGISTERS] >= budget.ceiling - 1 : budget.cap >= budget.ceiling;
  if (budget.ceiling && is_at_ceiling) return has_all_registers(usage, budget.ceiling);
  if (!budget.ceiling || figures[usage->is_nvidia ? REGISTER_LIMIT : BLOCK_THREADS] == UNKNOWN)
    return cannot_tell("a launch bound or the lack of one");
  // With registers to spare, what is spilled is what a call would overwrite.
  bool has_spare = usage->is_nvidia ? figures[REGISTER_LIMIT] >= budget.ceiling
                                    : budget.waves > budget.block_waves;
  if (figures[MAKES_CALLS] > 0 && has_spare) return makes_calls(usage);
  return (usage->is_nvidia ? diagnose_nvidia_bound : diagnose_amd_bound)(usage, budget);
}

static Diagnosis diagnose_scratch(const Usage *usage) {
  const int *figures = usage->figures;
  if (figures[DYNAMIC_STACK] > 0 || figures[MAKES_CALLS] > 0) return makes_calls(usage);
  if (figures[SPILLS] == UNKNOWN) return cannot_tell("spills, a private array or a call");
  if (figures[MAKES_CALLS] == UNKNOWN) return cannot_tell("a private array or a call");
  return (Diagnosis){"private_array",
                     new_text("No register spills: %d bytes a thread are a private array, whose "
                              "index is not known when it is compiled; --where finds it. Unroll "
                              "the loops that index it, or move it to shared memory, which may "
                              "lower occupancy.",
                              figures[SCRATCH_BYTES])};
}

Diagnosis diagnose(const Usage *usage) {
  const int *figures = usage->figures;
  if (usage->is_function) return makes_calls(usage);
  if (figures[SPILLS] > 0 || figures[AGPR_SPILLS] > 0) return diagnose_spills(usage);
  if (figures[SCRATCH_BYTES] > 0 || figures[DYNAMIC_STACK] > 0) return diagnose_scratch(usage);
  if (figures[SGPR_SPILLS] <= 0) return (Diagnosis){0};
  return (Diagnosis){"register_file",
                     new_text("The SGPRs are all in use, so uniform values wait in lanes of VGPRs, "
                              "which costs moves but no memory. Keep fewer pointers and arguments "
                              "live at once, as by offsets from one base.")};
}
