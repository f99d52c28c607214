#include "sw4ck.h"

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
