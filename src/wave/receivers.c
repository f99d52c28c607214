#include "wave/receivers.h"
#include "deck/places.h"

static void write_heading(FILE *file, int count) {
  fputs("time", file);
  for (int n = 1; n <= count; n++) fprintf(file, ",r%d_ux,r%d_uy,r%d_uz", n, n, n);
  fputc('\n', file);
}

void open_receivers(Receivers *receivers, const Run *run, double places[][3]) {
  const Settings *s = run->settings;
  const Earth *e = &run->recipe.earth;
  const Operands *op = &run->block.op;
  int count = s->output_receiver_x.count;
  *receivers = (Receivers){.count = count};
  if (count == 0) return;
  ptrdiff_t *at = device->allocate(count * (sizeof *at + 3 * sizeof(double)), ON_HOST);
  if (!at) return;
  receivers->gather =
      (GatherArguments){.component = op->component, .at = at, .to = (double *)(at + count)};
  for (int n = 0; n < count; n++) {
    int index[3];
    receiver_point(s, &run->recipe, n, index);
    places[n][0] = index[0] * e->h;
    places[n][1] = index[1] * e->h;
    places[n][2] = place_of_point(e, places[n][0], places[n][1], index[2]).z;
    int i = index[0] - run->block.origin[0], j = index[1] - run->block.origin[1];
    at[n] = i >= 0 && i < op->nx && j >= 0 && j < op->ny ? offset_of(op, i, j, index[2]) : -1;
  }
  if (ranks.rank == 0 && output_open(&receivers->output, s->output_seismograms))
    write_heading(receivers->output.stream, count);
}

void record_receivers(Receivers *receivers, const double *field, double time) {
  if (receivers->count == 0) return;
  double values[3 * LONGEST_LIST] = {0};
  receivers->gather.field = field;
  gather_points(&receivers->gather, box_of(receivers->count, 1, 1));
  device->wait();
  for (int n = 0; n < 3 * receivers->count && !failure.code; n++)
    values[n] = receivers->gather.to[n];
  reduce_all(values, 3 * receivers->count, SUM);
  FILE *file = receivers->output.stream;
  if (!file) return;
  fprintf(file, "%.17g", time);
  for (int n = 0; n < 3 * receivers->count; n++) fprintf(file, ",%.17g", values[n]);
  fputc('\n', file);
  if (ferror(file)) output_commit(&receivers->output); // fails now, not after the last step
}

void close_receivers(Receivers *receivers, bool keep) {
  if (keep && receivers->output.stream) output_commit(&receivers->output);
  output_discard(&receivers->output);
  device->release((void *)receivers->gather.at, ON_HOST);
}
