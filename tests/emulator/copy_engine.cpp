// The tensor copy engine, with its demands on alignment and on the count of bytes.
#include "fibers.h"
#include "kernels/gpu/tensor_copy.h"
#include <algorithm>
#include <cstring>
#include <vector>

namespace {

struct Request {
  double *to;
  TensorMap map;
  int start[4];
  long values() const { return (long)map.box[0] * map.box[1] * map.box[2] * map.box[3]; }
};

std::vector<Request> requests;
long announced_bytes = -1;

// A row at a time; what lies outside the array is zero.
void deliver(const Request &r) {
  const long width = r.map.box[0], stored = (long)r.map.size[0] - r.start[0];
  for (long row = 0; row < r.values() / width; row++) {
    uint64_t rest = row, offset = r.start[0];
    long inside = std::clamp(stored, 0L, width);
    for (int d = 1; d < 4; rest /= r.map.box[d++]) {
      uint64_t index = r.start[d] + rest % r.map.box[d];
      if (index >= r.map.size[d]) inside = 0;
      offset += index * r.map.stride_bytes[d - 1] / sizeof(double);
    }
    double *to = r.to + row * width;
    if (inside) memcpy(to, r.map.first + offset, inside * sizeof *to);
    memset(to + inside, 0, (width - inside) * sizeof *to);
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

int tensor_copy_generation(const hipFuncAttributes &) { return (int)setting("EMULATED_SM", 90); }

// Here Arrivals counts the rounds that are complete.
void init_arrivals(Arrivals *arrivals) {
  require(requests.empty() && announced_bytes < 0, "a block ended with copies under way");
  *arrivals = 0;
}

bool leads_warp() { return threadIdx.x % 32 == 0; }

void request_box(void *to, const TensorMap *map, int i, int j, int k, Arrivals *) {
  require((uintptr_t)to % 128 == 0 && i >= 0 && i % 2 == 0 && k >= 0, "a box is misplaced");
  requests.push_back({static_cast<double *>(to), *map, {i, j, k, 0}});
  memset(to, 0xFF, requests.back().values() * sizeof(double)); // NaN
}

void announce_bytes(Arrivals *, int bytes) { announced_bytes = bytes; }

void await_boxes(Arrivals *arrivals, int round) {
  // Every thread first gets here, so one that reads a box too early finds NaN.
  do let_others_run();
  while (*arrivals == (Arrivals)round && announced_bytes < 0);
  if (*arrivals > (Arrivals)round) return;
  for (const Request &request : requests) {

    deliver(request);
    announced_bytes -= 8L * request.values();
  }
  require(announced_bytes == 0 && *arrivals == (Arrivals)round,
          "the bytes announced are not those requested");
  requests.clear();
  announced_bytes = -1;
  ++*arrivals;
}
