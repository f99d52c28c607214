// Every key of a deck. This table drives parsing, --help and the resolved deck in reports.
#pragma once

#include "problem/earth.h"

// The order of each list of choices is that of its enum.
// KEY(section, name, type, default, (range or choices), scope, help)
// A default of "auto" is worked out from the rest; "" means that the key may be absent.
// clang-format off
#define ALL_KEYS(KEY) \
  KEY(grid, nx, WHOLE, "", (1, MOST_POINTS), ALWAYS, "computed points in i; required") \
  KEY(grid, ny, WHOLE, "", (1, MOST_POINTS), ALWAYS, "computed points in j; required") \
  KEY(grid, nz, WHOLE, "", (1, MOST_POINTS), ALWAYS, "computed points in k, downward; required") \
  KEY(grid, sizes, CHOICE, "global", (.choices = "global per_rank"), ALWAYS, "whose nx, ny and length_x these are; per_rank scales weakly") \
  KEY(grid, closures, CHOICE, "both", (.choices = "both top bottom none"), ALWAYS, "where one-sided differences replace centred ones") \
  KEY(grid, sides, CHOICE, "auto", (.choices = "open periodic"), ALWAYS, "periodic in wave mode, else open") \
  KEY(grid, length_x, NUMBER, "10000", (TINY, HUGE_SIZE), ELASTIC_FILL, "the spacing in x and y is length_x / nx") \
  KEY(grid, depth, NUMBER, "5000", (TINY, HUGE_SIZE), ELASTIC_FILL, "of the flat bottom below elevation 0") \
  KEY(grid, warp, NUMBER, "0", (-HUGE_SIZE, HUGE_SIZE), ELASTIC_FILL, "amplitude of a bend in the inner planes") \
  KEY(grid, topography, CHOICE, "flat", (.choices = "flat hill sine"), ELASTIC_FILL, "the surface's shape") \
  KEY(grid, topography_height, NUMBER, "auto", (-HUGE_SIZE, HUGE_SIZE), RELIEF, "a hill's height or a sine's amplitude; a tenth of the depth") \
  KEY(grid, topography_width, NUMBER, "auto", (TINY, HUGE_SIZE), A_HILL, "the hill's standard deviation; a tenth of length_x") \
  KEY(grid, topography_periods, WHOLE, "1", (1, MOST_POINTS), A_SINE, "of the sine, each way") \
  KEY(grid, stretch, NUMBER, "1", (1e-4, 1), ELASTIC_FILL, "the stretching factor at the sides; 1 is none") \
  KEY(grid, stretch_width, NUMBER, "auto", (TINY, HUGE_SIZE), STRETCHED, "distance over which it rises to 1; a fifth of length_x") \
  KEY(material, vp, LIST, "4000", (TINY, HUGE_SIZE), ELASTIC_FILL, "P-wave speed of each layer, from the top") \
  KEY(material, vs, LIST, "2000", (TINY, HUGE_SIZE), ELASTIC_FILL, "S-wave speed of each layer") \
  KEY(material, density, LIST, "2600", (TINY, HUGE_SIZE), ELASTIC_FILL, "of each layer") \
  KEY(material, interfaces, LIST, "", (-HUGE_SIZE, HUGE_SIZE), ELASTIC_FILL, "depths below elevation 0 at which layers meet") \
  KEY(problem, fill, CHOICE, "elastic", (.choices = "elastic sw4ck random"), ALWAYS, "a physical grid and material, LLNL's benchmark, or noise") \
  KEY(problem, update, CHOICE, "subtract", (.choices = "subtract add assign"), BENCH_MODE, "lu -= Lu, lu += Lu or lu = Lu") \
  KEY(problem, seed, WHOLE, "1", (0, (1 << 20) - 1), ALWAYS, "of the random values, and of the sample that is verified") \
  KEY(problem, dataset, WHOLE, "auto", (1, 1e6), POSITIONAL, "which data set of LLNL's positional deck; the last") \
  KEY(run, mode, CHOICE, "bench", (.choices = "bench wave"), ALWAYS, "time the operator, or also propagate a wave") \
  KEY(run, backend, CHOICE, "auto", (.choices = "cpu hip cuda"), ALWAYS, "a GPU if the build has one and sees one, else the CPU") \
  KEY(run, variant, CHOICE, "fused", (.choices = "fused classic"), ALWAYS, "one tuned kernel, or SW4CK's five") \
  KEY(run, device, WHOLE, "auto", (0, 1e6), ALWAYS, "index among the visible devices; by node-local rank") \
  KEY(run, layout, CHOICE, "padded", (.choices = "padded unpadded"), ALWAYS, "unpadded is SW4's, as the library gets it") \
  KEY(run, repeats, WHOLE, "10", (1, 1e6), ALWAYS, "timed applications") \
  KEY(run, warmup, WHOLE, "1", (0, 1e6), ALWAYS, "applications before them") \
  KEY(kernel, tile, TEXT, "auto", (0), GPU_FUSED, "such as 16x8; the fastest of those that `sw4ck resources` lists") \
  KEY(kernel, reads, CHOICE, "auto", (.choices = "cached staged tensor skewed"), GPU_FUSED, "u through the cache, or through shared memory") \
  KEY(kernel, min_blocks, WHOLE, "auto", (1, 32), ON_GPU, "launch bound: blocks that a compute unit must have room for") \
  KEY(kernel, only, CHOICE, "all", (.choices = "all k1 k2 k3 k4 k5"), CLASSIC_BENCH, "run one classic kernel alone") \
  KEY(kernel, simd, CHOICE, "auto", (.choices = "avx512 avx2 sse2 neon simd128 scalar"), ON_CPU, "the widest that the processor has and the rows can use") \
  KEY(verify, points, CHOICE, "sample", (.choices = "sample all none"), ALWAYS, "which to compare with the direct formula") \
  KEY(verify, sum_squares, NUMBER, "", (0, 1e308), BENCH_MODE, "the expected sum of squares of lu") \
  KEY(mpi, px, WHOLE, "auto", (1, 1e7), ALWAYS, "ranks along i; for the least halo") \
  KEY(mpi, py, WHOLE, "auto", (1, 1e7), ALWAYS, "ranks along j") \
  KEY(mpi, halo, CHOICE, "staged", (.choices = "staged device"), ALWAYS, "a GPU's messages pass through pinned memory, or go straight to MPI") \
  KEY(wave, steps, WHOLE, "", (1, MOST_STEPS), WAVE_MODE, "this or end_time is required") \
  KEY(wave, end_time, NUMBER, "", (TINY, HUGE_SIZE), WAVE_MODE, "when the last step ends") \
  KEY(wave, cfl, NUMBER, "0.9", (1e-6, 10), WAVE_MODE, "the time step as a share of the stable one") \
  KEY(wave, lanczos_steps, WHOLE, "40", (10, 1e4), WAVE_MODE, "iterations that find the stable step") \
  KEY(wave, initial, CHOICE, "pulse", (.choices = "pulse exact"), WAVE_MODE, "a vertical displacement at rest, or a known solution") \
  KEY(wave, source_x, NUMBER, "auto", (0, HUGE_SIZE), A_PULSE, "the pulse's centre; the middle") \
  KEY(wave, source_y, NUMBER, "auto", (0, HUGE_SIZE), A_PULSE, "likewise") \
  KEY(wave, source_z, NUMBER, "auto", (-HUGE_SIZE, HUGE_SIZE), A_PULSE, "its depth below elevation 0; a third of the depth") \
  KEY(wave, source_width, NUMBER, "auto", (TINY, HUGE_SIZE), A_PULSE, "its standard deviation; a twelfth of the depth, or two cells if more") \
  KEY(output, seismograms, TEXT, "", (0), WAVE_MODE, "CSV file for the receivers' displacements") \
  KEY(output, receiver_x, LIST, "", (0, HUGE_SIZE), SEISMOGRAMS, "each receiver's x; it takes the nearest grid point") \
  KEY(output, receiver_y, LIST, "", (0, HUGE_SIZE), SEISMOGRAMS, "and y") \
  KEY(output, receiver_depth, LIST, "0", (0, HUGE_SIZE), SEISMOGRAMS, "and depth below the surface") \
  KEY(output, snapshots, TEXT, "", (0), WAVE_MODE, "start of the names of the VTK files") \
  KEY(output, snapshot_count, WHOLE, "1", (1, 1e4), SNAPSHOTS, "evenly spaced, the last at the end")
// clang-format on

#define TINY 1e-15
#define HUGE_SIZE 1e15
enum { MOST_POINTS = 100000000, MOST_STEPS = 1000000000, LONGEST_TEXT = 1023 };

enum { GLOBAL_SIZES, PER_RANK };
enum { BOTH_CLOSED, TOP_CLOSED, BOTTOM_CLOSED, NONE_CLOSED };
enum { OPEN, PERIODIC };
enum { BENCH, WAVE };
enum { CPU, HIP, CUDA };
enum { FUSED, CLASSIC };
enum { PADDED, UNPADDED };
enum { SAMPLE_POINTS, ALL_POINTS, NO_POINTS };
enum { STAGED_HALO, DEVICE_HALO };

// When a key has an effect.
typedef enum {
  ALWAYS,
  POSITIONAL,
  BENCH_MODE,
  WAVE_MODE,
  ELASTIC_FILL,
  RELIEF,
  A_HILL,
  A_SINE,
  STRETCHED,
  A_PULSE,
  SEISMOGRAMS,
  SNAPSHOTS,
  ON_CPU,
  ON_GPU,
  GPU_FUSED,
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
  double values[MOST_LAYERS];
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
  size_t offset;
  const char *fallback, *help;
  struct {
    double low, high;
    const char *choices;
  } allowed;
} Key;

extern const Key keys[KEY_COUNT];

// NULL if there is none.
const Key *find_key(const char *name);
const Key *nearest_key(const char *name);

// Copies out a choice's word; false past the last.
typedef char Word[16];
bool choice_word(const Key *key, int choice, Word word);

static inline bool is_closed(const Settings *settings, int side) {
  return settings->grid_closures == BOTH_CLOSED ||
         settings->grid_closures == (side == TOP ? TOP_CLOSED : BOTTOM_CLOSED);
}

bool in_scope(const Settings *settings, Scope scope);
const char *scope_condition(Scope scope);
