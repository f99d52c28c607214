// What the program's own GPU kernels need of the open device.
#pragma once

#include "base/failure.h"
#include "kernels/gpu/primitives.h"

extern hipStream_t gpu_queue;

bool gpu_check(hipError_t error, const char *what);

// Skips the call after a failure, and records one if it goes wrong.
#define CHECKED(call) (!failure.code && gpu_check(call, #call))
