// Seismograms: the displacement at a few grid points, as CSV.
#include "report/json.h"
#include "wave/wave.h"

static int nearest_plane(const Earth *e, int i, int j, double depth) {
  double z = place_of_point(e, i, j, 0).z + depth;
  int k = 0;
  while (k + 1 < e->nz && place_of_point(e, i, j, k).z + place_of_point(e, i, j, k + 1).z < 2 * z)
    k++;
  return k;
}

json_t *open_receivers(Receivers *receivers, const Run *run) {
  const Settings *s = &run->deck.settings;
  const Earth *e = &run->recipe.earth;
  const Operands *op = &run->block.op;
  *receivers = (Receivers){.sample = {.op = *op}, .count = s->output_receiver_x.count};
  json_t *places = json_array();
  if (receivers->count == 0) return places;
  for (int n = 0; n < receivers->count; n++) {
    int i = (int)lround(s->output_receiver_x.values[n] / e->h) % run->recipe.points[0];
    int j = (int)lround(s->output_receiver_y.values[n] / e->h) % run->recipe.points[1];
    int k = nearest_plane(e, i, j, s->output_receiver_depth.values[n]);
    json_array_append_new(places, json_pack("{sf sf sf}", "x", i * e->h, "y", j * e->h, "z",
                                            place_of_point(e, i, j, k).z));
    i -= run->block.origin[0];
    j -= run->block.origin[1];
    receivers->sample.at[n] =
        i >= 0 && i < op->nx && j >= 0 && j < op->ny ? offset_of(op, i, j, k) : -1;
  }
  receivers->sample.to = device->allocate(sizeof(double) * 3 * receivers->count, ON_HOST);
  if (ranks.rank == 0 && output_open(&receivers->output, s->output_seismograms)) {
    fputs("time", receivers->output.stream);
    for (int n = 1; n <= receivers->count; n++)
      fprintf(receivers->output.stream, ",r%d_ux,r%d_uy,r%d_uz", n, n, n);
    fputc('\n', receivers->output.stream);
  }
  return places;
}

void record_receivers(Receivers *receivers, const double *field, double time) {
  if (receivers->count == 0) return;
  double values[3 * MOST_RECEIVERS] = {0};
  receivers->sample.op.u = field;
  sample_field(&receivers->sample, box_of(receivers->count, 1, 1));
  device->wait();
  for (int n = 0; n < 3 * receivers->count && !failure.code; n++)
    values[n] = receivers->sample.to[n];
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
  device->release(receivers->sample.to, ON_HOST);
}
