// Every key of a deck. This table drives parsing, --help and the resolved deck in reports.
#pragma once

#include "kernels/registry.h"
#include "problem/recipe.h"

// KEY(section, name, type, default, (range or choices), scope, effect, help)
// A default of "auto" is worked out from the rest; "" means that the key may be absent.
// clang-format off
#define ALL_KEYS(KEY) \
  KEY(grid, nx, WHOLE, "", (1, MOST_POINTS), ALWAYS, PROBLEM, "computed points in i; required") \
  KEY(grid, ny, WHOLE, "", (1, MOST_POINTS), ALWAYS, PROBLEM, "computed points in j; required") \
  KEY(grid, nz, WHOLE, "", (1, MOST_POINTS), ALWAYS, PROBLEM, "computed points in k, downward; required") \
  KEY(grid, sizes, CHOICE, "global", (.choices = {[GLOBAL_SIZES] = "global", [PER_RANK] = "per_rank"}), ALWAYS, PROBLEM, "whose nx, ny and length_x these are; per_rank scales weakly") \
  KEY(grid, closures, CHOICE, "both", (.choices = {[BOTH_CLOSED] = "both", [TOP_CLOSED] = "top", [BOTTOM_CLOSED] = "bottom", [NONE_CLOSED] = "none"}), ALWAYS, PROBLEM, "where one-sided differences replace centred ones") \
  KEY(grid, sides, CHOICE, "auto", (.choices = {[OPEN] = "open", [PERIODIC] = "periodic"}), ALWAYS, PROBLEM, "periodic in wave mode, else open") \
  KEY(grid, length_x, NUMBER, "10000", (TINY, HUGE_SIZE), ELASTIC_FILL, PROBLEM, "the spacing in x and y is length_x / nx") \
  KEY(grid, depth, NUMBER, "5000", (TINY, HUGE_SIZE), ELASTIC_FILL, PROBLEM, "of the flat bottom below elevation 0") \
  KEY(grid, warp, NUMBER, "0", (-HUGE_SIZE, HUGE_SIZE), CURVED_GRID, PROBLEM, "amplitude of a bend in the inner planes") \
  KEY(grid, topography, CHOICE, "flat", (.choices = {[FLAT] = "flat", [HILL] = "hill", [SINE] = "sine"}), CURVED_GRID, PROBLEM, "the surface's shape") \
  KEY(grid, topography_height, NUMBER, "auto", (-HUGE_SIZE, HUGE_SIZE), RELIEF, PROBLEM, "a hill's height or a sine's amplitude; a tenth of the depth") \
  KEY(grid, topography_width, NUMBER, "auto", (TINY, HUGE_SIZE), A_HILL, PROBLEM, "the hill's standard deviation; a tenth of length_x") \
  KEY(grid, topography_periods, WHOLE, "1", (1, MOST_POINTS), A_SINE, PROBLEM, "of the sine, each way") \
  KEY(grid, stretch, NUMBER, "1", (1e-4, 1), ELASTIC_FILL, PROBLEM, "the stretching factor at the sides; 1 is none") \
  KEY(grid, stretch_width, NUMBER, "auto", (TINY, HUGE_SIZE), STRETCHED, PROBLEM, "distance over which it rises to 1; a fifth of length_x") \
  KEY(material, vp, LIST, "4000", (TINY, HUGE_SIZE), ELASTIC_FILL, PROBLEM, "P-wave speed of each layer, from the top") \
  KEY(material, vs, LIST, "2000", (TINY, HUGE_SIZE), ELASTIC_FILL, PROBLEM, "S-wave speed of each layer") \
  KEY(material, density, LIST, "2600", (TINY, HUGE_SIZE), ELASTIC_FILL, PROBLEM, "of each layer") \
  KEY(material, interfaces, LIST, "", (-HUGE_SIZE, HUGE_SIZE), ELASTIC_FILL, PROBLEM, "depths below elevation 0 at which layers meet") \
  KEY(problem, operator, CHOICE, "curvilinear", (.choices = {[CURVILINEAR] = "curvilinear", [CARTESIAN] = "cartesian"}), ALWAYS, PROBLEM, "SW4's operator under topography, or that of its flat grids below") \
  KEY(problem, fill, CHOICE, "elastic", (.choices = {[ELASTIC] = "elastic", [SW4CK] = "sw4ck", [RANDOM] = "random"}), ALWAYS, PROBLEM, "a physical grid and material, LLNL's benchmark, or noise") \
  KEY(problem, update, CHOICE, "subtract", (.choices = {[SW4CK_SUBTRACT] = "subtract", [SW4CK_ADD] = "add", [SW4CK_ASSIGN] = "assign"}), BENCH_MODE, PROBLEM, "lu -= Lu, lu += Lu or lu = Lu") \
  KEY(problem, seed, WHOLE, "1", (0, (1 << 20) - 1), ALWAYS, PROBLEM, "of the random values, and of the sample that is verified") \
  KEY(problem, dataset, WHOLE, "auto", (1, 1e6), POSITIONAL, PROBLEM, "which data set of LLNL's positional deck; the last") \
  KEY(run, mode, CHOICE, "bench", (.choices = {[BENCH] = "bench", [WAVE] = "wave"}), ALWAYS, METHOD, "time the operator, or also propagate a wave") \
  KEY(run, backend, CHOICE, "auto", (.choices = {[CPU] = "cpu", [HIP] = "hip", [CUDA] = "cuda"}), ALWAYS, METHOD, "a GPU if the build has one and sees one, else the CPU") \
  KEY(run, variant, CHOICE, "fused", (.choice_named = sw4ck_variant_name), ALWAYS, METHOD, "one tuned kernel, SW4CK's five, or one of your own") \
  KEY(run, device, WHOLE, "auto", (0, 1e6), ALWAYS, METHOD, "index among the visible devices; by node-local rank") \
  KEY(run, layout, CHOICE, "padded", (.choices = {[PADDED] = "padded", [UNPADDED] = "unpadded"}), ALWAYS, METHOD, "unpadded is SW4's, as the library gets it") \
  KEY(run, repeats, WHOLE, "10", (1, 1e6), ALWAYS, METHOD, "timed applications") \
  KEY(run, warmup, WHOLE, "1", (0, 1e6), ALWAYS, METHOD, "applications before them") \
  KEY(kernel, tile, TEXT, "auto", (0), GPU_TILED, METHOD, "such as 16x8; the fastest of those that `sw4ck resources` lists") \
  KEY(kernel, reads, CHOICE, "auto", (.choices = {[READS_CACHED] = "cached", [READS_STAGED] = "staged", [READS_CARRIED] = "carried", [READS_TENSOR] = "tensor", [READS_SKEWED] = "skewed"}), GPU_FUSED, METHOD, "u through the cache, through shared memory, or in registers") \
  KEY(kernel, min_blocks, WHOLE, "auto", (1, 32), ON_GPU, METHOD, "launch bound: blocks that a compute unit must have room for") \
  KEY(kernel, tables, CHOICE, "auto", (.choices = {[DENSE] = "dense", [SPARSE] = "sparse"}), FUSED, METHOD, "sparse skips the zeros of SW4's closure tables; wherever the tables have them") \
  KEY(kernel, only, CHOICE, "all", (.choices = {[0] = "all", [1] = "k1", [2] = "k2", [3] = "k3", [4] = "k4", [5] = "k5"}), CLASSIC_BENCH, PROBLEM, "run one classic kernel alone") \
  KEY(kernel, simd, CHOICE, "auto", (.choices = {"avx512", "avx2", "sse2", "neon", "simd128", "scalar"}), ON_CPU, METHOD, "the widest that the processor has and the rows can use") \
  KEY(verify, points, CHOICE, "sample", (.choices = {[SAMPLED_POINTS] = "sample", [ALL_POINTS] = "all", [NO_POINTS] = "none"}), ALWAYS, METHOD, "which to compare with the direct formula") \
  KEY(verify, sum_squares, NUMBER, "", (0, 1e308), BENCH_MODE, METHOD, "the expected sum of squares of lu") \
  KEY(mpi, px, WHOLE, "auto", (1, 1e7), ALWAYS, METHOD, "ranks along i; for the least halo") \
  KEY(mpi, py, WHOLE, "auto", (1, 1e7), ALWAYS, METHOD, "ranks along j") \
  KEY(mpi, halo, CHOICE, "staged", (.choices = {[STAGED_HALO] = "staged", [DEVICE_HALO] = "device"}), ALWAYS, METHOD, "a GPU's messages pass through pinned memory, or go straight to MPI") \
  KEY(wave, steps, WHOLE, "", (1, MOST_STEPS), WAVE_MODE, METHOD, "this or end_time is required") \
  KEY(wave, end_time, NUMBER, "", (TINY, HUGE_SIZE), WAVE_MODE, METHOD, "when the last step ends") \
  KEY(wave, cfl, NUMBER, "0.9", (1e-6, 10), WAVE_MODE, METHOD, "the time step as a share of the stable one") \
  KEY(wave, lanczos_steps, WHOLE, "40", (10, MOST_LANCZOS_STEPS), WAVE_MODE, METHOD, "the fewest iterations that find the stable step") \
  KEY(wave, initial, CHOICE, "pulse", (.choices = {[PULSE] = "pulse", [EXACT] = "exact"}), WAVE_MODE, METHOD, "a vertical displacement at rest, or a known solution") \
  KEY(wave, source_x, NUMBER, "auto", (0, HUGE_SIZE), A_PULSE, METHOD, "the pulse's centre; the middle") \
  KEY(wave, source_y, NUMBER, "auto", (0, HUGE_SIZE), A_PULSE, METHOD, "likewise") \
  KEY(wave, source_z, NUMBER, "auto", (-HUGE_SIZE, HUGE_SIZE), A_PULSE, METHOD, "its depth below elevation 0; a third of the depth, or of the ground under a valley deeper than that") \
  KEY(wave, source_width, NUMBER, "auto", (TINY, HUGE_SIZE), A_PULSE, METHOD, "its standard deviation; a twelfth of the depth, or two cells if more") \
  KEY(output, seismograms, TEXT, "", (0), WAVE_MODE, METHOD, "CSV file for the receivers' displacements") \
  KEY(output, receiver_x, LIST, "", (0, HUGE_SIZE), SEISMOGRAMS, METHOD, "each receiver's x; it takes the nearest grid point") \
  KEY(output, receiver_y, LIST, "", (0, HUGE_SIZE), SEISMOGRAMS, METHOD, "and y") \
  KEY(output, receiver_depth, LIST, "0", (0, HUGE_SIZE), SEISMOGRAMS, METHOD, "and depth below the surface") \
  KEY(output, snapshots, TEXT, "", (0), WAVE_MODE, METHOD, "start of the names of the VTK files") \
  KEY(output, snapshot_count, WHOLE, "1", (1, 1e4), SNAPSHOTS, METHOD, "evenly spaced, the last at the end")
// clang-format on

#define TINY 1e-15
#define HUGE_SIZE 1e15
enum {
  MOST_POINTS = 100000000,
  MOST_STEPS = 1000000000,
  MOST_LANCZOS_STEPS = 10000,
  LONGEST_TEXT = 1023,
  LONGEST_LIST = MOST_LAYERS
};

enum { GLOBAL_SIZES, PER_RANK };
enum { BOTH_CLOSED, TOP_CLOSED, BOTTOM_CLOSED, NONE_CLOSED };
enum { OPEN, PERIODIC };
enum { BENCH, WAVE };
enum { CPU, HIP, CUDA };

enum { DENSE, SPARSE };
enum { PADDED, UNPADDED };
enum { SAMPLED_POINTS, ALL_POINTS, NO_POINTS };
enum { STAGED_HALO, DEVICE_HALO };

typedef enum { PULSE, EXACT, SCATTERED, STILL } Pattern; // a wave starts as one of the first two

// Whether a key changes the norms that a run should give.
typedef enum { PROBLEM, METHOD } Effect;

// When a key has an effect.
typedef enum {
  ALWAYS,
  POSITIONAL,
  BENCH_MODE,
  WAVE_MODE,
  ELASTIC_FILL,
  CURVED_GRID,
  RELIEF,
  A_HILL,
  A_SINE,
  STRETCHED,
  A_PULSE,
  SEISMOGRAMS,
  SNAPSHOTS,
  ON_CPU,
  ON_GPU,
  FUSED,
  GPU_FUSED,
  GPU_TILED,
  CLASSIC_BENCH
} Scope;

// A key without a value holds UNSET, NaN, an empty list or an empty text.
enum { UNSET = -1 };
typedef enum { WHOLE, NUMBER, CHOICE, LIST, TEXT } KeyType;
typedef int WHOLE_value, CHOICE_value;
typedef double NUMBER_value;
typedef char TEXT_value[LONGEST_TEXT + 1];
typedef struct {
  int count;
  double values[LONGEST_LIST];
} LIST_value;

#define AS_FIELD(section, name, type, ...) type##_value section##_##name;
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): in the order of the manual
  ALL_KEYS(AS_FIELD)
  bool positional; // read from LLNL's kind of deck
} Settings;

#define AS_NUMBER(section, name, ...) KEY_##section##_##name,
typedef enum { ALL_KEYS(AS_NUMBER) KEY_COUNT } KeyNumber;

typedef struct {
  const char *name; // section.name
  KeyType type;
  Scope scope;
  Effect effect;
  size_t offset;
  const char *fallback, *help;
  struct {
    double low, high;
    const char *choices[8];
    const char *(*choice_named)(int choice); // for choices that depend on the build
  } allowed;
} Key;

extern const Key keys[KEY_COUNT];

// NULL if there is none.
const Key *find_key(const char *name);
const Key *nearest_key(const char *name);

// NULL past the last, and for UNSET.
const char *choice_word(const Key *key, int choice);
// UNSET if the word is none of them.
int find_choice(const Key *key, const char *word);
// All of them, with spaces between; to be freed.
char *list_choices(const Key *key);

static inline const char *variant_of(const Settings *settings) {
  return sw4ck_variant_name(settings->run_variant);
}

// The settings, with the kernel keys that name just this kernel.
Settings with_kernel(Settings settings, const Kernel *kernel);

static inline bool is_closed(const Settings *settings, int side) {
  return settings->grid_closures == BOTH_CLOSED ||
         settings->grid_closures == (side == TOP ? TOP_CLOSED : BOTTOM_CLOSED);
}

bool in_scope(const Settings *settings, Scope scope);
const char *scope_condition(Scope scope);
