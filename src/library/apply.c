// The public calls.
#include "library/request.h"

typedef struct {
  bool on_device, is_window;
  const sw4ck_window *window;
  void *stream;
} Manner;

static sw4ck_status serve(Request request, Manner manner) {
  if (manner.is_window && !manner.window) return SW4CK_NULL_ARGUMENT;
  request.window = manner.window;
  request.on_device = manner.on_device;
  request.stream = manner.stream;
  return sw4ck_serve_request(&request);
}

static sw4ck_status curvilinear(const sw4ck_problem *problem, Manner manner) {
  return problem ? serve((Request){.problem = *problem}, manner) : SW4CK_NULL_ARGUMENT;
}

static sw4ck_status cartesian(const sw4ck_cartesian_problem *problem, Manner manner) {
  return problem ? serve(sw4ck_cartesian_request(problem), manner) : SW4CK_NULL_ARGUMENT;
}

sw4ck_status sw4ck_apply_host(const sw4ck_problem *problem) {
  return curvilinear(problem, (Manner){0});
}

sw4ck_status sw4ck_apply_device(const sw4ck_problem *problem, void *stream) {
  return curvilinear(problem, (Manner){.on_device = true, .stream = stream});
}

sw4ck_status sw4ck_apply_cartesian_host(const sw4ck_cartesian_problem *problem) {
  return cartesian(problem, (Manner){0});
}

sw4ck_status sw4ck_apply_cartesian_device(const sw4ck_cartesian_problem *problem, void *stream) {
  return cartesian(problem, (Manner){.on_device = true, .stream = stream});
}

sw4ck_status sw4ck_apply_window_host(const sw4ck_problem *problem, const sw4ck_window *window) {
  return curvilinear(problem, (Manner){.is_window = true, .window = window});
}

sw4ck_status sw4ck_apply_window_device(const sw4ck_problem *problem, const sw4ck_window *window,
                                       void *stream) {
  return curvilinear(
      problem, (Manner){.on_device = true, .is_window = true, .window = window, .stream = stream});
}

sw4ck_status sw4ck_apply_cartesian_window_host(const sw4ck_cartesian_problem *problem,
                                               const sw4ck_window *window) {
  return cartesian(problem, (Manner){.is_window = true, .window = window});
}

sw4ck_status sw4ck_apply_cartesian_window_device(const sw4ck_cartesian_problem *problem,
                                                 const sw4ck_window *window, void *stream) {
  return cartesian(
      problem, (Manner){.on_device = true, .is_window = true, .window = window, .stream = stream});
}

const char *sw4ck_status_text(sw4ck_status status) {
  switch (status) {
  case SW4CK_OK: return "success";
  case SW4CK_NULL_ARGUMENT:
    return "the problem, its window, one of its arrays or a closure table is NULL";
  case SW4CK_BAD_BOUNDS:
    return "the computed points must lie two or more inside the stored ones, with at most 2^30 "
           "stored points a plane";
  case SW4CK_TOO_FEW_PLANES: return "one closure needs 8 computed planes, and both need 12";
  case SW4CK_BAD_UPDATE: return "the update is none of subtract, add and assign";
  case SW4CK_OUT_OF_MEMORY: return "there is no memory for the threads' work space";
  case SW4CK_NO_GPU_SUPPORT: return "the library was built without HIP or CUDA";
  case SW4CK_DEVICE_ERROR:
    return "there is no device that can run the library's kernels, or the launch failed";
  case SW4CK_BAD_SPACING: return "the spacing must be a positive number";
  case SW4CK_BAD_WINDOW:
    return "a window's side needs a closure, and u must hold its ghost plane and the eight next to "
           "it";
  }
  return "unknown status";
}
