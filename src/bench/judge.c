// The host makes its own copy of the arrays round each box from the recipe, so the comparison
// shares no data with the device, and sees a wrong fill or halo as well as a wrong kernel.
#include "bench/judge.h"
#include "bench/apply.h"
#include "bench/reference_view.h"
#include "bench/sample.h"
#include "problem/read_passes.h"
#include <stdlib.h>

enum { SHOWN = 5, PATCH_PLANES = BOX_DEPTH + 2 * CLOSURE_REACH };

typedef struct {
  int i, j, k, component;
  double got, expected;
} WrongValue;

typedef struct {
  double points, wrong, max_error, largest_terms;
  int shown;
  WrongValue values[SHOWN];
} Findings;

typedef struct {
  const Run *run;
  const Recipe *recipe;
  sw4ck_update update;
} Case;

// The host's copy of what a box depends on. Its point 0 is the box's corner.
typedef struct {
  Operands op;
  ReferenceProblem problem;
  Box stored;
  double sx[BOX_WIDTH + 2 * REACH], sy[BOX_HEIGHT + 2 * REACH], sz[PATCH_PLANES];
  double largest_u[PATCH_PLANES], largest_coefficient[PATCH_PLANES];
} Patch;

ReferenceProblem reference_view(const Run *run, const Operands *op, int first_plane) {
  const Recipe *recipe = &run->recipe;
  Span grid = {-first_plane, recipe->points[2]};
  return view_for_reference(op, run->tables, recipe->closed, recipe->spacing, grid);
}

// The sum of the sizes of the factors that take derivatives from the grid to space.
static double size_of_metric(const Operands *op, int i, int j, int k) {
  double sx = fabs(op->sx[i]), sy = fabs(op->sy[j]);
  if (op->geometry == CARTESIAN) return sx + sy + fabs(op->sz[k]);
  const double *m = op->metric + offset_of(op, i, j, k);
  return fabs(m[0]) * (sx + sy) + fabs(m[op->component]) * sx + fabs(m[2 * op->component]) * sy +
         fabs(m[3 * op->component]);
}

static void bound_plane(Patch *patch, int k) {
  const Operands *op = &patch->op;
  double u = 0, coefficient = 0;
  for (int j = -REACH; j < op->ny + REACH; j++)
    for (int i = -REACH; i < op->nx + REACH; i++) {
      ptrdiff_t at = offset_of(op, i, j, k);
      double metric = size_of_metric(op, i, j, k);
      for (int c = 0; c < 3; c++) u = larger(u, fabs(op->u[at + c * op->component]));
      coefficient =
          larger(coefficient, (fabs(op->lambda[at]) + 2 * fabs(op->mu[at])) * metric * metric);
    }
  patch->largest_u[k - patch->stored.first[2]] = u;
  patch->largest_coefficient[k - patch->stored.first[2]] = coefficient;
}

static void make_patch(Patch *patch, const Case *c, Box box, double *memory) {
  Operands *op = &patch->op;
  *op = (Operands){.nx = box.count[0],
                   .ny = box.count[1],
                   .sx = patch->sx + REACH,
                   .sy = patch->sy + REACH,
                   .sz = patch->sz + CLOSURE_REACH,
                   .geometry = c->recipe->geometry};
  ReferenceProblem closures = reference_view(c->run, op, box.first[2]);
  int first = 0, last = 0;
  for (int k = 0, from, to; k < box.count[2]; k++) {
    reference_reach(&closures, k, &from, &to);
    first = min_int(first, from);
    last = max_int(last, to);
  }
  patch->stored =
      (Box){{-REACH, -REACH, first}, {op->nx + 2 * REACH, op->ny + 2 * REACH, last - first + 1}};
  op->row = patch->stored.count[0];
  op->plane = (ptrdiff_t)op->row * patch->stored.count[1];
  op->component = op->plane * patch->stored.count[2];
  lay_out_fields(op, memory + offset_of(op, REACH, REACH, -first));
  fill_patch(&c->run->block, c->recipe, op, box.first, patch->stored);
  patch->problem = reference_view(c->run, op, box.first[2]);
  for (int k = first; k <= last; k++) bound_plane(patch, k);
}

// A bound on the terms of J L u on plane k. On smooth fields L u is a small difference of large
// terms, and its rounding error follows them.
static double bound_terms(const Patch *patch, int k) {
  int first, last;
  reference_reach(&patch->problem, k, &first, &last);
  double u = 0, coefficient = 0;
  for (int n = first - patch->stored.first[2]; n <= last - patch->stored.first[2]; n++) {
    u = larger(u, patch->largest_u[n]);
    coefficient = larger(coefficient, patch->largest_coefficient[n]);
  }
  return reference_weight(&patch->problem, k) * u * coefficient;
}

static double expected_value(const Case *c, int k, int component, double old, double lu) {
  Selection selection = c->run->selection;
  for (int n = 0; n < selection.kernel->stage_count; n++) {
    const Stage *stage = &selection.kernel->stages[n];
    bool is_its_own = holds(planes_of(&c->run->block.op, stage->planes), k) &&
                      (stage->component == ALL_COMPONENTS || stage->component == component);
    if (is_its_own && !(selection.stages >> n & 1)) return old;
  }
  return c->update == SW4CK_ASSIGN ? lu : c->update == SW4CK_ADD ? old + lu : old - lu;
}

static void note_value(Findings *findings, WrongValue value, double scale) {
  double error = value.got == value.expected
                     ? 0
                     : fabs(value.got - value.expected) / (scale + fabs(value.expected));
  findings->max_error = isnan(error) ? INFINITY : larger(findings->max_error, error);
  findings->largest_terms = larger(findings->largest_terms, scale);
  if (error <= TOLERANCE) return;
  findings->wrong++;
  if (findings->shown < SHOWN) findings->values[findings->shown++] = value;
}

static Findings judge_box(const Case *c, Box box, const double *got, double *memory) {
  Patch patch;
  make_patch(&patch, c, box, memory);
  const Operands *op = &patch.op;
  const int *origin = c->run->block.origin;
  Findings findings = {.points = box.count[0] * box.count[1] * box.count[2]};
  for (int k = 0; k < box.count[2]; k++) {
    double terms = bound_terms(&patch, k);
    for (int j = 0; j < op->ny; j++)
      for (int i = 0; i < op->nx; i++) {
        ptrdiff_t at = offset_of(op, i, j, k);
        double lu[3];
        reference_lu(&patch.problem, i, j, k, lu);
        for (int n = 0; n < 3; n++) {
          WrongValue value = {
              origin[0] + box.first[0] + i,
              origin[1] + box.first[1] + j,
              box.first[2] + k,
              n,
              *got++,
              expected_value(c, box.first[2] + k, n, op->lu[at + n * op->component], lu[n])};
          note_value(&findings, value,
                     terms / (op->geometry == CARTESIAN ? pow(c->recipe->spacing, 2)
                                                        : fabs(op->jacobian[at])));
        }
      }
  }
  return findings;
}

static void merge_findings(Findings *into, const Findings *other) {
  into->points += other->points;
  into->wrong += other->wrong;
  into->largest_terms = larger(into->largest_terms, other->largest_terms);
  into->max_error = larger(into->max_error, other->max_error);
  for (int n = 0; n < other->shown && into->shown < SHOWN; n++)
    into->values[into->shown++] = other->values[n];
}

typedef struct {
  int count;
  struct {
    Box box;
    ptrdiff_t first_point;
    Findings findings;
  } entries[BATCH_BOXES];
  ptrdiff_t *at;
  double *got;
} Batch;

// Takes boxes from number `next` on, and fetches their values of lu.
static void fetch_batch(Batch *batch, const Operands *op, const Sample *sample, long next) {
  int points = 0;
  for (batch->count = 0;
       batch->count < BATCH_BOXES && next < sample->count && points + BOX_POINTS <= BATCH_POINTS;
       batch->count++) {
    Box box = batch->entries[batch->count].box = sample_box(sample, next++);
    batch->entries[batch->count].first_point = points;
    for (int k = box.first[2]; k < box.first[2] + box.count[2]; k++)
      for (int j = box.first[1]; j < box.first[1] + box.count[1]; j++)
        for (int i = box.first[0]; i < box.first[0] + box.count[0]; i++)
          batch->at[points++] = offset_of(op, i, j, k);
  }
  gather_points(&(GatherArguments){op->lu, op->component, batch->at, batch->got},
                box_of(points, 1, 1));
  device->wait();
}

static void judge_batch(const Case *c, Batch *batch, Findings *findings) {
#pragma omp parallel
  {
    double *memory = reallocate(NULL, sizeof(double) * COMPONENTS * PATCH_POINTS);
#pragma omp for schedule(dynamic)
    for (int n = 0; n < batch->count; n++)
      batch->entries[n].findings = judge_box(
          c, batch->entries[n].box, batch->got + 3 * batch->entries[n].first_point, memory);
    free(memory);
  }
  for (int n = 0; n < batch->count; n++) merge_findings(findings, &batch->entries[n].findings);
}

static void report_findings(const Findings *own, Verdict *verdict) {
  verdict->largest_terms = own->largest_terms;
  Findings *each = gather_all(own, sizeof *own), all = {0};
  for (int rank = 0; rank < ranks.size; rank++) merge_findings(&all, &each[rank]);
  free(each);
  verdict->points = all.points;
  verdict->wrong_values = all.wrong;
  verdict->max_error = larger(verdict->max_error, all.max_error);
  for (const WrongValue *v = all.values; v < all.values + all.shown; v++)
    fail_check(verdict, new_text("lu%d at i=%d j=%d k=%d is %.17g, not %.17g", v->component + 1,
                                 v->i + 1, v->j + 1, v->k + 1, v->got, v->expected));
}

void judge_points(const Run *run, const Recipe *recipe, sw4ck_update update, Verdict *verdict) {
  const Operands *op = &run->block.op;
  Case c = {run, recipe, update};
  Sample sample = plan_sample(op, run->settings->verify_points == ALL_POINTS, recipe->seed);
  size_t room = (size_t)fmin(BATCH_POINTS, 2.0 * op->nx * op->ny * op->nz);
  Batch *batch = allocate(1, sizeof *batch);
  batch->at = device->allocate(room * (sizeof *batch->at + 3 * sizeof *batch->got), ON_HOST);
  Findings findings = {0};
  for (long next = 0; next < sample.count && !failure.code; next += batch->count) {
    batch->got = (double *)(batch->at + room);
    fetch_batch(batch, op, &sample, next);
    if (!failure.code) judge_batch(&c, batch, &findings);
  }
  device->release(batch->at, ON_HOST);
  free(batch);
  report_findings(&findings, verdict);
}
