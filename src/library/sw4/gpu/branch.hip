// The GPU branch's side of branch.h.
#include "kernels/gpu/runtime.h"
#include "kernels/resident.h"
#include "library/sw4/branch.h"
#include "library/sw4/gpu/zeros.h"
#include "library/sw4/kept_space.h"
#include <cstdio>

const Branch sw4ck_branch = {.is_on_gpu = true,
                             .name = "GPU branch (raja)",
                             .package = "sw4ck-sw4-gpu",
                             .other_branch = "SW4's master branch, which needs sw4ck-sw4"};

void sw4ck_start_branch(bool prints) {
  int device;
  hipDeviceProp_t properties;
  bool is_known = hipGetDevice(&device) == hipSuccess &&
                  hipGetDeviceProperties(&properties, device) == hipSuccess;
  if (prints)
    fprintf(stderr, "sw4ck: the adapter is active, with " GPU_PLATFORM " kernels on %s\n",
            is_known ? properties.name : "a device that does not answer");
}

void *sw4ck_allocate_beside_arrays(size_t bytes) {
  void *memory;
  return hipMalloc(&memory, bytes) == hipSuccess ? memory : nullptr;
}

// This waits for the kernels that still use the memory. If it fails, so does the next call.
void sw4ck_free_beside_arrays(void *memory) {
  if (memory) (void)hipFree(memory);
}

bool sw4ck_await_queue() { return hipStreamSynchronize(nullptr) == hipSuccess; }

bool sw4ck_copy(void *to, const void *from, size_t bytes) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, nullptr) == hipSuccess &&
         sw4ck_await_queue();
}

bool sw4ck_queue_zeros(double *to, size_t count) {
  return hipMemsetAsync(to, 0, count * sizeof *to, nullptr) == hipSuccess;
}

// One copy of the tables serves every call, since the stream runs each call's kernels in turn.
sw4ck_status sw4ck_place_request(Request *request) {
  auto *resident = (ResidentTables *)sw4ck_kept_space(KERNEL_SPACE, sw4ck_resident_bytes());
  request->on_device = true;
  request->resident = resident;
  return sw4ck_make_resident(resident, request->problem.top, request->problem.bottom, nullptr)
             ? SW4CK_DEVICE_ERROR
             : SW4CK_OK;
}
