// Runs a grid's blocks one after another, and a block's threads in turn between barriers.
#include "fibers.h"
#include "kernels/gpu/nvidia.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sanitizer/asan_interface.h>
#include <ucontext.h>
#include <vector>

// For the scheduler, which touches only its own arrays, and runs at every barrier of every thread.
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

enum State { READY, AT_BARRIER, AT_SHUFFLE, FINISHED, STATES };
constexpr size_t STACK_BYTES = 128 << 10, MOST_THREADS = 1024;

struct Fiber {
  void *jump[5];
  const void *stack;
  size_t stack_bytes;
  State state;
  uint64_t offered, received; // in a shuffle
  unsigned source, line;
  std::vector<std::pair<double *, const double *>> copies;
};

Fiber scheduler, fibers[MOST_THREADS];
const std::function<void()> *kernel_thread;
void *shared;
int idle_rounds;
unsigned running; // the thread's number in its block

// Unlike swapcontext(), these make no system call.
[[gnu::noinline]] UNCHECKED void jump_to(Fiber &to) { __builtin_longjmp(to.jump, 1); }

[[gnu::noinline]] UNCHECKED void switch_fiber(Fiber &from, Fiber &to,
                                              ucontext_t *first_entry = nullptr) {
  void *fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_bytes);
  if (__builtin_setjmp(from.jump) == 0) first_entry ? (void)setcontext(first_entry) : jump_to(to);
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

UNCHECKED void yield_as(State state) {
  fibers[running].state = state;
  switch_fiber(fibers[running], scheduler);
}

void fiber_main() {
  __sanitizer_finish_switch_fiber(nullptr, &scheduler.stack, &scheduler.stack_bytes);
  for (;;) {
    (*kernel_thread)();
    fibers[running].copies.clear();
    yield_as(FINISHED);
  }
}

UNCHECKED void resume(unsigned thread) {
  Fiber &fiber = fibers[running = thread];
  threadIdx = {thread % blockDim.x, thread / blockDim.x % blockDim.y,
               thread / blockDim.x / blockDim.y};
  if (fiber.stack) return switch_fiber(scheduler, fiber);
  ucontext_t context;
  getcontext(&context);
  fiber.stack = context.uc_stack.ss_sp = malloc(STACK_BYTES);
  fiber.stack_bytes = context.uc_stack.ss_size = STACK_BYTES;
  makecontext(&context, fiber_main, 0);
  switch_fiber(scheduler, fiber, &context);
}

// Where lanes have parted, those at the earliest line go first, and may catch up with the others.
void complete_shuffles(unsigned first, unsigned end) {
  unsigned line = ~0U;
  for (unsigned t = first; t < end; t++)
    if (fibers[t].state == AT_SHUFFLE) line = min(line, fibers[t].line);
  auto takes_part = [&](unsigned t) {
    return t < end && fibers[t].state == AT_SHUFFLE && fibers[t].line == line;
  };
  for (unsigned t = first; t < end; t++) {
    unsigned source = first + fibers[t].source;
    if (takes_part(t)) fibers[t].received = takes_part(source) ? fibers[source].offered : 0;
  }
  for (unsigned t = first; t < end; t++)
    if (takes_part(t)) fibers[t].state = READY;
  note_progress();
}

UNCHECKED void run_block(unsigned threads) {
  static unsigned turn; // the order of the threads alternates, so that races show
  unsigned count[STATES] = {};
  for (unsigned t = 0; t < threads; t++) fibers[t].state = READY;
  for (idle_rounds = 0; count[FINISHED] < threads; turn++) {
    count[READY] = count[AT_BARRIER] = count[AT_SHUFFLE] = count[FINISHED] = 0;
    for (unsigned n = 0; n < threads; n++) {
      unsigned t = turn % 3 ? n : threads - 1 - n;
      if (fibers[t].state == READY) resume(t);
      count[fibers[t].state]++;
    }
    require(!count[AT_BARRIER] || !count[FINISHED], "a thread missed a barrier");
    for (unsigned first = 0; count[AT_SHUFFLE] && first < threads; first += warpSize)
      complete_shuffles(first, min(first + warpSize, threads));
    require(++idle_rounds < 8, "threads wait for something that never comes");
    if (count[AT_BARRIER] < threads) continue;
    idle_rounds = 0;
    for (unsigned t = 0; t < threads; t++) fibers[t].state = READY;
  }
  require_no_tma_under_way();
}

} // namespace

void require(bool condition, const char *otherwise) {
  if (condition) return;
  fprintf(stderr, "emulator: %s\n", otherwise);
  abort();
}

UNCHECKED void let_others_run() { yield_as(READY); }
void note_progress() { idle_rounds = 0; }
UNCHECKED void __syncthreads() { yield_as(AT_BARRIER); }
void *shared_memory() { return shared; }

int own_lane() { return (int)(running % warpSize); }

uint64_t exchange_in_wavefront(uint64_t value, int from, unsigned line) {
  Fiber &fiber = fibers[running];
  fiber.offered = value;
  fiber.source = from;
  fiber.line = line;
  yield_as(AT_SHUFFLE);
  return fiber.received;
}

void copy_async(double *to, const double *from) {
  *to = NAN;
  fibers[running].copies.emplace_back(to, from);
}

void await_copies() {
  for (auto [to, from] : fibers[running].copies) *to = *from;
  fibers[running].copies.clear();
}

hipError_t run_grid(const std::function<void()> &thread, dim3 grid, dim3 block,
                    size_t shared_bytes) {
  unsigned threads = block.x * block.y * block.z;
  static long launches;
  launches++;
  if (launches > setting("EMULATED_LAUNCHES", launches)) return hipErrorLaunchFailure;
  if (grid.x * grid.y * grid.z * threads == 0 || grid.y > 65535 || grid.z > 65535 ||
      threads > MOST_THREADS)
    return hipErrorInvalidValue;
  require(posix_memalign(&shared, 128, shared_bytes) == 0, "out of memory");
  kernel_thread = &thread;
  gridDim = grid;
  blockDim = block;
  for (blockIdx.z = 0; blockIdx.z < grid.z; blockIdx.z++)
    for (blockIdx.y = 0; blockIdx.y < grid.y; blockIdx.y++)
      for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++) {
        memset(shared, 0xFF, shared_bytes);
        run_block(threads);
      }
  free(shared);
  return hipSuccess;
}
