#include "wave/fields.h"

Fields fields_of(const Run *run) {
  const Block *block = &run->block;
  return (Fields){.u = (double *)block->op.u,
                  .previous = block->op.lu,
                  .ahead = block->spare,
                  .acceleration = block->spare + 3 * block->op.component};
}

static void set_both_boundaries(const Operands *op) {
  Box plane = stored_box(op);
  plane.first[2] = 0;
  plane.count[2] = 1;
  set_boundaries(op, plane);
}

void queue_wave_operator(Timers *timers, const Run *run, double *from, double *to) {
  Operands op = run->block.op;
  op.u = from;
  op.lu = to;
  queue_operator(timers, run, run->selection, &op, set_both_boundaries);
}

bool queue_fused_step(Timers *timers, const Run *run, double *from, double *to, Step step) {
  Operands op = run->block.op;
  op.u = from;
  op.lu = to;
  op.step = step;
  Selection selection = {sw4ck_stepping_twin(run->selection.kernel, &op), ALL_STAGES};
  if (selection.kernel) queue_operator(timers, run, selection, &op, set_both_boundaries);
  return selection.kernel;
}

static PatternArguments describe_pattern(const Run *run, double *field, Pattern pattern,
                                         double time) {
  const Settings *s = run->settings;
  const Earth *e = &run->recipe.earth;
  PatternArguments a = {.earth = *e,
                        .block = run->block,
                        .field = field,
                        .pattern = pattern,
                        .centre = {s->wave_source_x, s->wave_source_y, s->wave_source_z},
                        .width = s->wave_source_width,
                        .wavenumbers = {2 / e->length[0], 2 / e->length[1], 1.5 / e->depth}};
  const double *k = a.wavenumbers;
  double cs = sqrt(e->mu[0] / e->density[0]),
         cp = sqrt((e->lambda[0] + 2 * e->mu[0]) / e->density[0]);
  a.shear_amplitude = cos(M_PI * cs * sqrt(k[0] * k[0] + k[1] * k[1] + k[2] * k[2]) * time);
  a.pressure_amplitude = cos(M_PI * cp * k[2] * time);
  return a;
}

void set_pattern(const Run *run, double *field, Pattern pattern, double time) {
  PatternArguments arguments = describe_pattern(run, field, pattern, time);
  (pattern == EXACT ? set_exact : set_field)(&arguments, stored_box(&run->block.op));
  halo_poison(run->halo, field);
}

double distance_from_exact(const Run *run, const double *field, double *work, double time) {
  set_pattern(run, work, EXACT, time);
  CombineArguments difference = {
      .op = run->block.op, .result = work, .a = field, .b = field, .weights = {1, -1, 0}};
  double square = reduced(combine_fields(&difference, moving_box(&run->block.op)).sum[0], SUM);
  return sqrt(square / run->recipe.earth.density[0]);
}
