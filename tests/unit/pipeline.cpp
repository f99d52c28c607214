// A pipeline of three stages for the emulator: one warp loads planes by TMA, and two add them up.
// Its argument names a wait to leave out. It exits with 0 if the sums are right.
#include "kernels/gpu/hopper.h"
#include <cstring>
#include <numeric>
#include <vector>

namespace {

constexpr int STAGES = 3, PLANES = 10, WARP = 32, CONSUMERS = 2 * WARP;

struct Arguments {
  TensorMap map;
  double *sums;
  bool awaits_full, awaits_empty;
};

struct Shared {
  double stages[STAGES][CONSUMERS];
  Mbarrier full[STAGES], empty[STAGES];
};

void produce(const Arguments &a, Shared &shared) {
  for (int k = 0; k < PLANES; k++) {
    int stage = k % STAGES;
    if (k >= STAGES && a.awaits_empty) mbarrier_wait(&shared.empty[stage], k / STAGES - 1);
    mbarrier_arrive(&shared.full[stage], sizeof shared.stages[stage]);
    tma_load(shared.stages[stage], &a.map, 0, 0, k, &shared.full[stage]);
  }
}

void consume(const Arguments &a, Shared &shared) {
  for (int k = 0; k < PLANES; k++) {
    int stage = k % STAGES;
    // One stage's wait must not land the copies of another.
    if (a.awaits_full || k != 1) mbarrier_wait(&shared.full[stage], k / STAGES);
    a.sums[threadIdx.x] += shared.stages[stage][threadIdx.x];
    if (!a.awaits_full && k == 1) mbarrier_wait(&shared.full[stage], 0);
    mbarrier_arrive(&shared.empty[stage], 0);
  }
}

void pipeline(Arguments a) {
  Shared &shared = *static_cast<Shared *>(shared_memory());
  if (threadIdx.x < STAGES) {
    mbarrier_init(&shared.full[threadIdx.x], 1);
    mbarrier_init(&shared.empty[threadIdx.x], CONSUMERS);
  }
  __syncthreads();
  if (threadIdx.x < CONSUMERS)
    consume(a, shared);
  else if (is_elected())
    produce(a, shared);
}

} // namespace

int main(int argc, char **argv) {
  const char *left_out = argc > 1 ? argv[1] : "";
  constexpr uint64_t ROW_BYTES = CONSUMERS * sizeof(double);
  std::vector<double> values(size_t{PLANES} * CONSUMERS), sums(CONSUMERS);
  std::iota(values.begin(), values.end(), 0);
  Arguments a = {.sums = sums.data(),
                 .awaits_full = strcmp(left_out, "full") != 0,
                 .awaits_empty = strcmp(left_out, "empty") != 0};
  TensorShape shape = {values.data(),
                       {CONSUMERS, 1, PLANES, 1},
                       {ROW_BYTES, ROW_BYTES, ROW_BYTES},
                       {CONSUMERS, 1, 1, 1}};
  if (map_tensor(&a.map, shape) ||
      launch(pipeline, 1, CONSUMERS + WARP, sizeof(Shared), nullptr, a))
    return 2;
  constexpr int FIRST_SUM = CONSUMERS * PLANES * (PLANES - 1) / 2;
  for (int n = 0; n < CONSUMERS; n++)
    if (sums[n] != FIRST_SUM + PLANES * n) return 1;
  return 0;
}
