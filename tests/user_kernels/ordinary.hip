// A port of SW4's routine that uses what ordinary HIP does: the null stream, shared memory of both
// kinds, shuffles and atomics. Each value goes a long way round, and is right only if all work.
#include <hip/hip_runtime.h>

#include "kernels/user.h"
#include "stencil/closure.h"

namespace port {

__global__ void import_tables(Closure *closures, const double *acof, const double *bope,
                              const double *ghcof) {
  sw4ck_closure tables = {acof, bope, ghcof};
  import_pair(closures, &tables, threadIdx.x, threadIdx.y);
}

template <class Real>
__global__ void __launch_bounds__(128) apply(Operands op, const Closure *closures, Real sign) {
  __shared__ double x[4][32];
  extern __shared__ double y[];
  int i = blockIdx.x * 32 + threadIdx.x, j = blockIdx.y * 4 + threadIdx.y, k = blockIdx.z;
  int side = k < op.nz / 2 ? TOP : BOTTOM, thread = threadIdx.x + 32 * threadIdx.y;
  bool is_inside = i < op.nx && j < op.ny;
  Vec terms = vec_zero();
  Site site = site_at(&op, closures + side, side, i, j, k);
  if (is_inside && site.depth < CLOSURE_PLANES) terms = classic_terms(site, true);
  if (is_inside && site.depth >= CLOSURE_PLANES)
    terms = classic_terms(site_at(&op, nullptr, TOP, i, j, k), false);
  x[threadIdx.y][threadIdx.x] = __shfl_xor(terms.x, 5);
  y[127 - thread] = __shfl(terms.y, (threadIdx.x + 1) % 16, 16);
  double next = __shfl_down(terms.z, 1, 32), own = __shfl_up(next, 1, 32);
  __syncthreads();
  if (!is_inside) return;
  double *lu = op.lu + offset_of(&op, i, j, k),
         factor = sign / op.jacobian[offset_of(&op, i, j, k)];
  atomicAdd(lu, factor * x[threadIdx.y][threadIdx.x ^ 5]);
  atomicAdd(lu + op.component, factor * y[127 - (thread / 16 * 16 + (thread + 15) % 16)]);
  atomicAdd(lu + 2 * op.component, factor * (threadIdx.x ? own : terms.z));
}

const char *curvilinear4sg_ci(int ifirst, int ilast, int jfirst, int jlast, int kfirst, int klast,
                              const double *u, const double *mu, const double *lambda,
                              const double *met, const double *jac, double *lu, const int *onesided,
                              const double *acof, const double *bope, const double *ghcof,
                              const double *acof_no_gp, const double *ghcof_no_gp,
                              const double *strx, const double *stry, int nk, char op) {
  static Closure *closures;
  int row = ilast - ifirst + 1;
  ptrdiff_t plane = (ptrdiff_t)row * (jlast - jfirst + 1);
  ptrdiff_t at = 1 - ifirst + (ptrdiff_t)row * (1 - jfirst) + plane * (1 - kfirst);
  Operands a = {ilast - 2,
                jlast - 2,
                nk,
                row,
                plane,
                plane * (klast - kfirst + 1),
                u + at,
                mu + at,
                lambda + at,
                met + at,
                jac + at,
                strx + 1 - ifirst,
                stry + 1 - jfirst,
                nullptr,
                lu + at};
  if (!onesided[4] || !onesided[5]) return "it needs both closures";
  if (!closures && hipMalloc((void **)&closures, 3 * sizeof *closures)) return "there is no memory";
  import_tables<<<1, dim3(6, 8)>>>(closures, acof, bope, ghcof);
  import_tables<<<1, dim3(6, 8)>>>(closures + 2, acof_no_gp, bope, ghcof_no_gp);
  if (hipMemcpy(closures + 1, closures + 2, sizeof *closures, hipMemcpyDeviceToDevice))
    return "the copy failed";
  dim3 blocks(ceil_div(a.nx, 32), ceil_div(a.ny, 4), nk);
  apply<<<blocks, dim3(32, 4), 128 * sizeof(double)>>>(a, closures, op == '-' ? -1.0 : 1.0);
  return error_text(hipDeviceSynchronize());
}

} // namespace port

static const char *call(const Application *application) {
  return port::curvilinear4sg_ci(SW4_ARGUMENTS(application));
}

REGISTER_VERSIONS(ordinary,
                  SW4_VERSION(ordinary, BLOCKS(32, 4, 128, 1), LAUNCH(call, apply<double>)))
