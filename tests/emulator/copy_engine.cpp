// The tensor copy engine, with its demands on alignment and on the count of bytes.
#include "fibers.h"
#include "gpu/tensor_copy.h"
#include <algorithm>
#include <vector>

namespace {

struct Request {
  double *to;
  TensorMap map;
  int i, j, k;
  int values() const { return map.components * map.box_height * map.box_width; }
};

std::vector<Request> requests;
long announced_bytes = -1;

void deliver(const Request &r) {
  const TensorMap &m = r.map;
  double *to = r.to;
  for (int c = 0; c < m.components; c++)
    for (int j = r.j; j < r.j + m.box_height; j++)
      for (int i = r.i; i < r.i + m.box_width; i++)
        *to++ = i < m.size[0] && j < m.size[1]
                    ? m.corner[i + j * m.stride[0] + r.k * m.stride[1] + c * m.stride[2]]
                    : 0;
}

} // namespace

hipError_t map_tensor(TensorMap *map, const Operands &op, const double *corner, int components,
                      int box_width, int box_height) {
  *map = {corner,     {op.nx + 4, op.ny + 4, op.nz + 4}, components, box_width,
          box_height, {op.row, op.plane, op.component}};
  return (uintptr_t)corner % 16 || op.row % 2 || op.plane % 2 || op.component % 2
             ? hipErrorInvalidValue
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
  require((uintptr_t)to % 128 == 0 && i % 2 == 0 && k >= 0 && k < map->size[2],
          "a box is misplaced");
  requests.push_back({static_cast<double *>(to), *map, i, j, k});
  std::fill_n(requests.back().to, requests.back().values(), NAN);
}

void announce_bytes(Arrivals *, int bytes) { announced_bytes = bytes; }

void await_boxes(Arrivals *arrivals, int round) {
  // Every thread first gets here, so one that reads a box too early finds NaN.
  do let_others_run();
  while (*arrivals == (Arrivals)round && announced_bytes < 0);
  if (*arrivals > (Arrivals)round) return;
  for (const Request &request : requests)
    deliver(request), announced_bytes -= 8L * request.values();
  require(announced_bytes == 0 && *arrivals == (Arrivals)round,
          "the bytes announced are not those requested");
  requests.clear();
  announced_bytes = -1;
  ++*arrivals;
}
