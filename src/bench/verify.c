// The host makes its own copy of each patch of columns from the recipe, so the comparison shares
// no data with the device, and sees a wrong fill or halo as well as a wrong kernel.
#include "bench/verify.h"
#include "bench/apply.h"
#include "problem/fill_passes.h"
#include <stdlib.h>

#define TOLERANCE 1e-14
enum { SHOWN = 5, RANDOM_PATCHES = 16 };

typedef struct {
  int i, j, k, component;
  double got, expected;
} WrongPoint;

typedef struct {
  Comparison totals;
  int shown;
  WrongPoint wrong[SHOWN];
} Findings;

// The largest |u|, and a bound on the coefficients of the terms, on a plane of a patch.
static void bound_plane(const Operands *op, int k, double bounds[2]) {
  bounds[0] = bounds[1] = 0;
  for (int j = -REACH; j < op->ny + REACH; j++)
    for (int i = -REACH; i < op->nx + REACH; i++) {
      ptrdiff_t at = offset_of(op, i, j, k);
      Vec u = load_vec(op->u + at, op->component);
      Point p = make_point(load_medium(op, at), op->sx[i], op->sy[j], 1);
      double metric =
          fabs(p.m1) * (fabs(p.sx) + fabs(p.sy)) + fabs(p.a.x) + fabs(p.a.y) + fabs(p.a.z);
      bounds[0] = larger(bounds[0], larger(fabs(u.x), larger(fabs(u.y), fabs(u.z))));
      bounds[1] = larger(bounds[1], (fabs(p.lambda) + 2 * fabs(p.mu)) * metric * metric);
    }
}

// A bound on the terms of J L u on plane k. On smooth fields L u is a small difference of large
// terms, and its rounding error follows them.
static double bound_terms(const Run *run, double (*bounds)[2], int k) {
  int nz = run->recipe.points[2], side = k < nz - 1 - k ? TOP : BOTTOM;
  if (!run->recipe.closed[side]) side = !side;
  int depth = side == TOP ? k : nz - 1 - k, first = k - REACH, last = k + REACH;
  double weight = 4, u = 0, coefficient = 0;
  if (run->recipe.closed[side] && depth < CLOSURE_PLANES) {
    first = side == TOP ? -1 : nz - CLOSURE_REACH;
    last = first + CLOSURE_REACH;
    for (int m = 0; m < CLOSURE_REACH; m++)
      for (int q = 0; q < CLOSURE_REACH; q++)
        weight += fabs(run->closures[side].second[m][depth][q]);
  }
  for (int n = first; n <= last; n++) {

    u = larger(u, bounds[n][0]);
    coefficient = larger(coefficient, bounds[n][1]);
  }
  return weight * u * coefficient;
}

static void compare_patch(const Run *run, const Block *patch, const double *got,
                          Findings *findings) {
  const Operands *op = &patch->op;
  double(*storage)[2] = allocate(op->nz + 2 * REACH, sizeof *storage),
  (*bounds)[2] = storage + REACH;
#pragma omp parallel for
  for (int k = -REACH; k < op->nz + REACH; k++) bound_plane(op, k, bounds[k]);
  for (int c = 0; c < 3; c++)
    for (int k = 0; k < op->nz; k++) {
      double terms = bound_terms(run, bounds, k);
      for (int j = 0; j < op->ny; j++)
        for (int i = 0; i < op->nx; i++, got++) {
          ptrdiff_t at = offset_of(op, i, j, k);
          double expected = op->lu[at + c * op->component];
          double error = *got == expected ? 0
                                          : fabs(*got - expected) /
                                                (terms / fabs(op->jacobian[at]) + fabs(expected));
          findings->totals.max_error =
              isnan(error) ? INFINITY : larger(findings->totals.max_error, error);
          if (error <= TOLERANCE) continue;
          findings->totals.wrong++;
          if (findings->shown < SHOWN)
            findings->wrong[findings->shown++] = (WrongPoint){
                patch->origin[0] + i + 1, patch->origin[1] + j + 1, k + 1, c + 1, *got, expected};
        }
    }
  findings->totals.points += (double)op->nx * op->ny * op->nz;
  free(storage);
}

static void verify_patch(const Run *run, Box box, sw4ck_update update, double *got,
                         Findings *findings) {
  Span x = {run->block.origin[0] + box.first[0], box.count[0]},
       y = {run->block.origin[1] + box.first[1], box.count[1]};
  Block patch = plan_block(&run->recipe, x, y, 0, &cpu_device, true);
  patch.op.update = update;
  allocate_block(&patch, &cpu_device);
  extract_lu(&(ExtractArguments){run->block.op, box, got}, box);
  fill_block(&run->recipe, &patch, (Span){U, COMPONENTS}, &cpu_device);
  Variant judge = {.classic = true, .only = run->variant.only, .cpu = sw4ck_cpu_kernels(0)};
  for (int kernel = 0; kernel < CLASSIC_KERNELS && !failure.code; kernel++)
    if (kernel_runs(&judge, &patch.op, kernel))
      judge.cpu->classic(&(Application){.op = &patch.op, .closures = run->closures}, kernel);
  device->wait();
  if (!failure.code) compare_patch(run, &patch, got, findings);
  cpu_device.release(patch.memory, ON_DEVICE);
}

// The corners, the middle of each edge and the centre, and a few patches that depend on the seed.
static bool in_sample(const Run *run, int x, int y, int across, int down) {
  if ((x == 0 || x == across / 2 || x == across - 1) && (y == 0 || y == down / 2 || y == down - 1))
    return true;
  uint64_t hash = scramble(scramble(scramble(run->recipe.seed) + y) + x);
  return hash % ((uint64_t)across * down) < RANDOM_PATCHES;
}

static void report_wrong_points(Run *run, const Findings *own) {
  Findings *all = gather_all(own, sizeof *own);
  for (int rank = 0, shown = 0; rank < ranks.size; rank++)
    for (const WrongPoint *p = all[rank].wrong;
         p < all[rank].wrong + all[rank].shown && shown++ < SHOWN; p++)
      fail_check(run, json_sprintf("lu%d at i=%d j=%d k=%d is %.17g, not %.17g", p->component, p->i,
                                   p->j, p->k, p->got, p->expected));
  free(all);
}

Comparison verify_points(Run *run, sw4ck_update update) {
  const Operands *op = &run->block.op;
  bool all = run->deck.settings.verify_points == ALL_POINTS;
  // A sample's patches are not multiples of any tile, so they straddle tiles' edges.
  int width = min_int(all ? 64 : 23, op->nx), height = min_int(all ? 32 : 3, op->ny);
  int across = ceil_div(op->nx, width), down = ceil_div(op->ny, height);
  double *got = device->allocate(sizeof(double) * 3 * width * height * op->nz, ON_HOST);
  Findings findings = {0};
  for (int y = 0; y < down; y++)
    for (int x = 0; x < across && !failure.code; x++) {
      Box box = {
          {x * width, y * height, 0},
          {min_int(width, op->nx - x * width), min_int(height, op->ny - y * height), op->nz}};
      if (all || in_sample(run, x, y, across, down)) verify_patch(run, box, update, got, &findings);
    }
  device->release(got, ON_HOST);
  Comparison totals = {reduced(findings.totals.points, SUM), reduced(findings.totals.wrong, SUM),
                       reduced(findings.totals.max_error, MAXIMUM)};
  if (totals.wrong > 0) report_wrong_points(run, &findings);
  return totals;
}
