// The public calls.
#include "library/request.h"

typedef struct {
  bool on_device, is_window, is_step;
  const sw4ck_window *window;
  const sw4ck_step *step;
  void *stream;
} Manner;

static sw4ck_status serve(Request request, Manner manner) {
  if ((manner.is_window && !manner.window) || (manner.is_step && !manner.step))
    return SW4CK_NULL_ARGUMENT;
  if (manner.is_step) request.problem.update = SW4CK_ASSIGN;
  request.step = manner.step;
  request.window = manner.window;
  request.on_device = manner.on_device;
  request.stream = manner.stream;
  sw4ck_status status = sw4ck_check_request(&request);
  return status == SW4CK_OK ? sw4ck_serve_checked_request(&request) : status;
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

sw4ck_status sw4ck_step_host(const sw4ck_problem *problem, const sw4ck_step *step) {
  return curvilinear(problem, (Manner){.is_step = true, .step = step});
}

sw4ck_status sw4ck_step_device(const sw4ck_problem *problem, const sw4ck_step *step, void *stream) {
  return curvilinear(problem,
                     (Manner){.on_device = true, .is_step = true, .step = step, .stream = stream});
}

sw4ck_status sw4ck_step_cartesian_host(const sw4ck_cartesian_problem *problem,
                                       const sw4ck_step *step) {
  return cartesian(problem, (Manner){.is_step = true, .step = step});
}

sw4ck_status sw4ck_step_cartesian_device(const sw4ck_cartesian_problem *problem,
                                         const sw4ck_step *step, void *stream) {
  return cartesian(problem,
                   (Manner){.on_device = true, .is_step = true, .step = step, .stream = stream});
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
