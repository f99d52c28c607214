#include "wave/snapshots.h"
#include "base/files.h"
#include "wave/vtk.h"
#include <stdlib.h>
#include <string.h>

char *series_file(const char *name) { return new_text("%s.pvd", name); }
static char *index_file(const char *name, int step) { return new_text("%s_%06d.pvts", name, step); }
static char *piece_file(const char *name, int step, int rank) {
  return new_text("%s_%06d_r%d.vts", name, step, rank);
}

bool series_possible(const char *name) {
  char *path = ranks.rank == 0 ? series_file(name) : piece_file(name, 0, ranks.rank);
  bool possible = output_possible(path);
  free(path);
  return possible;
}

bool belongs_to_series(const char *name, const char *path) {
  Path resolved;
  if (!resolve_path(path, resolved)) return false;
  Texts files = {0};
  append_text(&files, series_file(name));
  for (const char *tail = basename(resolved); (tail = strchr(tail, '_')); tail++) {
    int step, rank = 0;
    if (sscanf(tail, "_%9d_r%9d", &step, &rank) < 1) continue;
    append_text(&files, index_file(name, step));
    append_text(&files, piece_file(name, step, rank));
  }
  bool belongs = false;
  for (int n = 0; n < files.count; n++) belongs = belongs || same_file(files.items[n], path);
  free_texts(&files);
  return belongs;
}

static void write_series(const Series *series, const Run *run) {
  char *path = series_file(run->settings->output_snapshots);
  Output output;
  if (output_open(&output, path)) {
    write_vtk_series(output.stream, &series->indices, series->times);
    output_commit(&output);
  }
  free(path);
}

static void add_to_series(Series *series, const Run *run, int step, double time) {
  const char *name = run->settings->output_snapshots;
  Texts pieces = {0};
  for (int rank = 0; rank < ranks.size; rank++) append_text(&pieces, piece_file(name, step, rank));
  char *index = index_file(name, step);
  Output output;
  if (output_open(&output, index)) {
    write_vtk_index(output.stream, run, &pieces, time);
    output_commit(&output);
  }
  free_texts(&pieces);
  if (failure.code) {
    free(index);
    return;
  }
  if (!series->times)
    series->times = allocate(run->settings->output_snapshot_count, sizeof(double));
  series->times[series->indices.count] = time;
  append_text(&series->indices, index);
  // The first replaces an earlier run's list; to write it each time would take quadratic work.
  if ((series->indices.count & (series->indices.count - 1)) == 0) write_series(series, run);
}

void write_snapshot(Series *series, const Run *run, double *field, int step, double time) {
  halo_pack(run->halo, field);
  device->wait();
  halo_send(run->halo);
  halo_receive(run->halo, field);
  char *path = piece_file(run->settings->output_snapshots, step, ranks.rank);
  Output output;
  if (output_open(&output, path)) write_vtk_piece(output.stream, run, field, time);
  free(path);
  if (agree()) output_commit(&output); // one rank's failure leaves no rank's piece
  output_discard(&output);
  if (agree() && ranks.rank == 0) add_to_series(series, run, step, time);
}

void close_series(Series *series, const Run *run) {
  if (series->indices.count > 0) write_series(series, run);
  free_texts(&series->indices);
  free(series->times);
}
