// TMA and mbarriers. A copy's target holds NaN at once, and its values land as late as they may:
// when a thread waits on the copy's own mbarrier, and all its arrivals are in. So a read without a
// wait finds NaN, and so does one that a producer has overtaken.
#include "fibers.h"
#include "kernels/gpu/hopper.h"
#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

namespace {

struct Request {
  double *to;
  TensorMap map;
  int start[4];
  long values() const { return (long)map.box[0] * map.box[1] * map.box[2] * map.box[3]; }
};

struct State {
  int arrivals, pending; // that each phase needs, and that this one still does
  int phase = 0;
  long expected_bytes = 0;
  int lanes_of_warp[32] = {}; // that have come to mbarrier_arrive_as_warp()
  std::vector<Request> requests;
};

std::map<const Mbarrier *, State> &states() {
  static std::map<const Mbarrier *, State> all;
  return all;
}

State &state_of(const Mbarrier *mbarrier) {
  auto found = states().find(mbarrier);
  require(found != states().end(), "an mbarrier is used before it is initialised");
  return found->second;
}

void end_phase_if_complete(State &state) {
  if (state.pending > 0 || state.expected_bytes != 0 || !state.requests.empty()) return;
  state.phase++;
  state.pending = state.arrivals;
  note_progress();
}

// A row at a time; what lies outside the array is zero.
void deliver(const Request &r) {
  const long width = r.map.box[0], before = std::clamp<long>(-r.start[0], 0, width);
  for (long row = 0; row < r.values() / width; row++) {
    uint64_t rest = row, offset = r.start[0] + before;
    long end = std::clamp((long)r.map.size[0] - r.start[0], before, width);
    for (int d = 1; d < 4; rest /= r.map.box[d++]) {
      uint64_t index = r.start[d] + rest % r.map.box[d];
      if (index >= r.map.size[d]) end = before;
      offset += index * r.map.stride_bytes[d - 1] / sizeof(double);
    }
    double *to = r.to + row * width;
    memset(to, 0, width * sizeof *to);
    if (end > before) memcpy(to + before, r.map.first + offset, (end - before) * sizeof *to);
  }
}

} // namespace

hipError_t map_tensor(TensorMap *map, const TensorShape &shape) {
  *map = shape;
  if (setting("EMULATED_REFUSES_MAPS", 0)) return hipErrorInvalidValue;
  const uint64_t *stride = shape.stride_bytes;
  return ((uintptr_t)shape.first | stride[0] | stride[1] | stride[2]) % 16 ? hipErrorInvalidValue
                                                                           : hipSuccess;
}

int tma_generation(const hipFuncAttributes &) { return (int)setting("EMULATED_SM", 90); }

bool is_elected() { return threadIdx.x % 32 == 0; }

void mbarrier_init(Mbarrier *mbarrier, int arrivals) { states()[mbarrier] = {arrivals, arrivals}; }

void mbarrier_arrive(Mbarrier *mbarrier, int expected_bytes) {
  State &state = state_of(mbarrier);
  require(state.pending > 0, "a thread arrives at an mbarrier whose last phase has not ended");
  state.pending--;
  state.expected_bytes += expected_bytes;
  note_progress();
  end_phase_if_complete(state);
}

void mbarrier_arrive_as_warp(Mbarrier *mbarrier) {
  int &lanes = state_of(mbarrier).lanes_of_warp[threadIdx.x / 32];
  lanes = (lanes + 1) % 32;
  note_progress();
  if (lanes == 0) mbarrier_arrive(mbarrier, 0);
}

void tma_load(void *to, const TensorMap *map, int i, int j, int k, Mbarrier *mbarrier) {
  require((uintptr_t)to % 128 == 0 && i % 2 == 0 && j >= 0 && k >= 0, "a box is misplaced");
  const Request &request = state_of(mbarrier).requests.emplace_back(
      Request{static_cast<double *>(to), *map, {i, j, k, 0}});
  memset(to, 0xFF, request.values() * sizeof(double)); // NaN
}

// As on the chip, only a phase's parity counts.
void mbarrier_wait(Mbarrier *mbarrier, int phase) {
  State &state = state_of(mbarrier);
  // Every thread first gets this far, so one that reads a box too early finds NaN.
  do let_others_run();
  while (state.phase % 2 == (phase & 1) && state.pending > 0);
  note_progress();
  if (state.phase % 2 != (phase & 1)) return;
  for (const Request &request : state.requests) {
    deliver(request);
    state.expected_bytes -= 8L * request.values();
  }
  require(state.expected_bytes == 0, "the bytes that an mbarrier expects are not those requested");
  state.requests.clear();
  end_phase_if_complete(state);
}

void require_no_tma_under_way() {
  for (const auto &[mbarrier, state] : states())
    require(state.requests.empty(), "a block ended with copies under way");
  states().clear();
}
