// Any call of the library, in one form.
#pragma once

#include "stencil/operands.h"

typedef struct {
  sw4ck_problem problem; // without metric and Jacobian if it is Cartesian
  Geometry geometry;
  double spacing;
  const double *stretch_z;
  const sw4ck_window *window; // or NULL for all planes
  const sw4ck_step *step;     // or NULL
  bool on_device;
  void *stream;
  double *(*work_space)(size_t bytes); // as in Application
  // Optional: the problem's tables, made resident on the device. The host then does not read them.
  const struct ResidentTables *resident;
} Request;

Request sw4ck_cartesian_request(const sw4ck_cartesian_problem *problem);

sw4ck_status sw4ck_check_request(const Request *request);

// A checked request may be narrowed to one closure's six planes, or to those between the closures.
sw4ck_status sw4ck_serve_checked_request(const Request *request);
