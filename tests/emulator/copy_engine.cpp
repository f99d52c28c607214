// The tensor copy engine, with its demands on alignment and on the count of bytes.
#include "fibers.h"
#include "kernels/gpu/tensor_copy.h"
#include <algorithm>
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

void deliver(const Request &r) {
  for (long n = 0; n < r.values(); n++) {
    uint64_t rest = n, offset = 0;
    bool inside = true;
    for (int d = 0; d < 4; rest /= r.map.box[d++]) {
      uint64_t index = r.start[d] + rest % r.map.box[d];
      inside = inside && index < r.map.size[d];
      offset += d ? index * r.map.stride_bytes[d - 1] / sizeof(double) : index;
    }
    r.to[n] = inside ? r.map.first[offset] : 0;
  }
}

} // namespace

hipError_t map_tensor(TensorMap *map, const TensorShape &shape) {
  *map = shape;
  const uint64_t *stride = shape.stride_bytes;
  return ((uintptr_t)shape.first | stride[0] | stride[1] | stride[2]) % 16 ? hipErrorInvalidValue
                                                                           : hipSuccess;
}

bool has_tensor_copy(const hipFuncAttributes &) { return true; }

// Here Arrivals counts the rounds that are complete.
void init_arrivals(Arrivals *arrivals) {
  require(requests.empty() && announced_bytes < 0, "a block ended with copies under way");
  *arrivals = 0;
}

bool leads_warp() { return threadIdx.x % 32 == 0; }

void request_box(void *to, const TensorMap *map, int i, int j, int k, Arrivals *) {
  require((uintptr_t)to % 128 == 0 && i % 2 == 0 && k >= 0, "a box is misplaced");
  requests.push_back({static_cast<double *>(to), *map, {i, j, k, 0}});
  std::fill_n(requests.back().to, requests.back().values(), NAN);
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
