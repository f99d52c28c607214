// Makes resident tables from a caller's own, which may be in device memory too. The host never
// reads them, so it need not wait for the device, and no copy can be out of date.
#include "kernels/gpu/tables.h"
#include "kernels/resident.h"
#include "stencil/window.h"

struct TableArguments {
  sw4ck_closure given[2];
  ResidentTables *resident;
};

extern "C" __global__ void BOUNDS(2 * CLOSURE_PLANES * CLOSURE_REACH, 1)
    sw4ck_convert_tables(TableArguments a) {
  int k = threadIdx.x, q = threadIdx.y, side = threadIdx.z;
  ResidentTables &all = *a.resident;
  Closure *closure = &all.closures[side];
  sw4ck_closure given = side == TOP ? a.given[TOP] : a.given[BOTTOM];
  if (k + q + side == 0) {
    all.are_sparse = true;
    all.are_dense = false;
  }
  if (k + q == 0) all.has_short_first_row[side] = true;
  __syncthreads();
  if (!given.acof) return;
  import_pair(closure, &given, k, q);
  rotate_pair(&all.from_both_ends[side], closure, 1, k, q);
  rotate_pair(&all.marching_down[side], closure, side == TOP ? 1 : -1, k, q);
  if (!is_short_pair(closure, k, q)) all.has_short_first_row[side] = false;
  if (is_sparse_pair(closure, k, q)) return;
  all.are_sparse = false;
  all.are_dense = true;
}

size_t sw4ck_resident_bytes() { return sizeof(ResidentTables); }

const char *sw4ck_make_resident(ResidentTables *resident, const sw4ck_closure *top,
                                const sw4ck_closure *bottom, void *stream) {
  TableArguments a = {{top ? *top : sw4ck_closure{}, bottom ? *bottom : sw4ck_closure{}}, resident};
  return error_text(launch(sw4ck_convert_tables, dim3(1), dim3(CLOSURE_PLANES, CLOSURE_REACH, 2), 0,
                           (hipStream_t)stream, a));
}
