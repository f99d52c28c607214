// The limits are those of AMD's instruction set guides and NVIDIA's table of compute capabilities.
#include "resources/occupancy.h"
#include "device/targets.h"
#include "resources/scan.h"
#include <limits.h>
#include <math.h>

// A unit is a compute unit, a work-group processor or a multiprocessor.
enum { SIMDS_A_UNIT = 4, MOST_BLOCK_THREADS = 1024, KB = 1024 };

typedef struct {
  int simds, most_waves, wave_threads;
  int ceiling;            // of a thread's registers
  int registers, granule; // of a lane of a SIMD
  int shared_bytes, shared_granule, shared_reserve, most_blocks;
  bool counts_sgprs;
} Unit;

bool has_unified_registers(const char *arch) {
  return after(arch, "gfx90a") || after(arch, "gfx94") || after(arch, "gfx95") ||
         after(arch, "gfx9-4");
}

bool has_agprs(const char *arch) { return after(arch, "gfx908") || has_unified_registers(arch); }

static Unit nvidia_unit(int sm) {
  bool is_small = (sm >= 86 && sm <= 89) || sm == 101 || sm >= 110;
  Unit unit = {.simds = SIMDS_A_UNIT,
               .most_waves = 16,
               .ceiling = 255,
               .shared_granule = sm >= 80 ? 128 : 256,
               .wave_threads = 32,
               .registers = 512,
               .granule = 8,
               .shared_bytes = 228 * KB,
               .shared_reserve = sm >= 80 ? KB : 0,
               .most_blocks = 32};
  if (is_small) unit.most_waves = 12;
  if (sm == 75) unit.most_waves = 8;
  if (is_small || sm == 75) unit.most_blocks = sm < 89 ? 16 : 24;
  if (sm < 80) unit.shared_bytes = (sm == 75 || sm == 60 || sm == 50 ? 64 : 96) * KB;
  if (sm == 80 || sm == 87) unit.shared_bytes = 164 * KB;
  if (sm == 86 || sm == 88 || sm == 89 || sm >= 120) unit.shared_bytes = 100 * KB;
  return unit;
}

static Unit gcn_unit(const char *arch) {
  bool is_unified = has_unified_registers(arch);
  return (Unit){.simds = SIMDS_A_UNIT,
                .most_waves = is_unified ? 8 : 10,
                .ceiling = is_unified ? 512 : 256,
                .shared_granule = after(arch, "gfx950") ? 1280 : 512,
                .wave_threads = 64,
                .registers = is_unified ? 512 : 256,
                .granule = is_unified ? 8 : 4,
                .shared_bytes = (after(arch, "gfx950") ? 160 : 64) * KB,
                .most_blocks = 16,
                .counts_sgprs = true};
}

// A block has a work-group processor's two compute units, or with -mcumode one of them. gfx1250 has
// only the former, and more LDS.
static Unit rdna_unit(const char *arch, const int *figures) {
  bool is_first = after(arch, "gfx101") || after(arch, "gfx10-1");
  bool is_large = after(arch, "gfx1100") || after(arch, "gfx1101") || after(arch, "gfx1151") ||
                  after(arch, "gfx120") || after(arch, "gfx12-generic");
  bool is_server = after(arch, "gfx125");
  int halves = figures[WAVE_THREADS] == 64 ? 2 : 1, granule = is_first ? 8 : 16;
  int compute_units = figures[WGP_MODE] == 0 && !is_server ? 1 : 2;
  return (Unit){.simds = 2 * compute_units,
                .most_waves = is_first ? 20 : 16,
                .wave_threads = 32 * halves,
                .ceiling = is_server ? 1024 : 256,
                .registers = (is_large ? 1536 : 1024) / halves,
                .granule = (is_large ? 24 : granule) / halves,
                .shared_bytes = (is_server ? 320 : 64 * compute_units) * KB,
                .shared_granule = is_server ? 2 * KB : 512,
                .most_blocks = 16 * compute_units};
}

// most_waves is 0 for an architecture that is not known.
static Unit unit_of(const Usage *usage) {
  const char *arch = usage->arch;
  if (sm_number(arch)) return nvidia_unit(sm_number(arch));
  if (after(arch, "gfx8") || after(arch, "gfx9")) return gcn_unit(arch);
  if (after(arch, "gfx10") || after(arch, "gfx11") || after(arch, "gfx12"))
    return rdna_unit(arch, usage->figures);
  return (Unit){0};
}

static int allocated_registers(const Usage *usage) {
  int vector = max_int(usage->figures[REGISTERS], 1), accumulator = usage->figures[AGPRS];
  if (accumulator > 0 && has_unified_registers(usage->arch))
    return ceil_div(vector, 4) * 4 + accumulator;
  return max_int(vector, accumulator);
}

static int round_up(int number, int granule) { return ceil_div(number, granule) * granule; }

static int waves_by_registers(Unit unit, int registers) {
  return min_int(unit.most_waves, unit.registers / round_up(registers, unit.granule));
}

static int registers_for_waves(Unit unit, int waves) {
  return min_int(unit.ceiling, unit.registers / max_int(waves, 1) / unit.granule * unit.granule);
}

static int waves_by_sgprs(Unit unit, int sgprs) {
  if (!unit.counts_sgprs || sgprs <= 80) return unit.most_waves;
  return sgprs <= 88 ? 9 : sgprs <= 100 ? 8 : 7;
}

typedef struct {
  int by_registers, by_sgprs, by_shared, by_block;
} Limits; // in wavefronts a unit

static Limits limits_of(Unit unit, const Usage *usage, int registers) {
  int threads = usage->figures[BLOCK_THREADS], shared = usage->figures[SHARED_BYTES];
  // On AMD the largest size is also the default.
  bool is_bounded = threads > 0 && (usage->is_nvidia || threads < MOST_BLOCK_THREADS);
  int waves = ceil_div(is_bounded ? threads : MOST_BLOCK_THREADS, unit.wave_threads);
  int whole = is_bounded ? waves : 1, slots = unit.most_waves * unit.simds;
  Limits limits = {.by_registers = waves_by_registers(unit, registers) * unit.simds / whole * whole,
                   .by_sgprs =
                       waves_by_sgprs(unit, usage->figures[SGPRS]) * unit.simds / whole * whole,
                   .by_shared = INT_MAX,
                   .by_block = slots / whole * whole};
  if (shared > 0)
    limits.by_shared =
        unit.shared_bytes / round_up(shared + unit.shared_reserve, unit.shared_granule) * waves;
  // On AMD the limit is that of barriers, which a block of one wavefront does not need.
  if (is_bounded && (waves > 1 || usage->is_nvidia))
    limits.by_block = min_int(limits.by_block, unit.most_blocks * waves);
  return limits;
}

static int least_of(Limits l) {
  return min_int(min_int(l.by_registers, l.by_sgprs), min_int(l.by_shared, l.by_block));
}

static const char *name_of_limit(Unit unit, Limits limits) {
  int least = least_of(limits);
  if (least == unit.most_waves * unit.simds) return "nothing";
  if (least == limits.by_block) return "block size";
  if (least == limits.by_shared) return least == limits.by_registers ? "registers and LDS" : "LDS";
  return least == limits.by_registers ? "registers" : "SGPRs";
}

static int waves_of_blocks(Unit unit, const Usage *usage, int blocks) {
  int threads = max_int(usage->figures[BLOCK_THREADS], 0);
  return ceil_div(blocks * ceil_div(threads, unit.wave_threads), unit.simds);
}

RegisterBudget register_budget(const Usage *usage) {
  Unit unit = unit_of(usage);
  if (!unit.most_waves || usage->figures[REGISTERS] == UNKNOWN) return (RegisterBudget){0};
  int waves = waves_by_registers(unit, allocated_registers(usage));
  return (RegisterBudget){.ceiling = unit.ceiling,
                          .waves = waves,
                          .cap = registers_for_waves(unit, waves),
                          .block_waves = waves_of_blocks(unit, usage, 1)};
}

int registers_for_blocks(const Usage *usage, int blocks) {
  Unit unit = unit_of(usage);
  return unit.most_waves ? registers_for_waves(unit, waves_of_blocks(unit, usage, blocks))
                         : UNKNOWN;
}

Occupancy occupancy_of(const Usage *usage) {
  Occupancy occupancy = {.waves = NAN, .registers_to_next = UNKNOWN};
  Unit unit = unit_of(usage);
  if (!unit.most_waves || usage->is_function || usage->figures[REGISTERS] == UNKNOWN)
    return occupancy;
  int registers = allocated_registers(usage);
  Limits limits = limits_of(unit, usage, registers);
  occupancy.waves = (double)least_of(limits) / unit.simds;
  occupancy.limited_by = name_of_limit(unit, limits);
  for (int fewer = min_int(registers - 1, unit.registers); fewer > 0; fewer--)
    if (least_of(limits_of(unit, usage, fewer)) > least_of(limits)) {
      occupancy.registers_to_next = registers - fewer;
      break;
    }
  return occupancy;
}
