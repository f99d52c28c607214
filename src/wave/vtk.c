#include "wave/vtk.h"
#include "problem/read_passes.h"
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_NAME (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian")
#define FILE_START                                                                                 \
  "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" "               \
  "header_type=\"UInt64\">\n"
#define VECTORS "type=\"Float32\" NumberOfComponents=\"3\""
#define TIME_VALUE                                                                                 \
  "<FieldData><DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "                \
  "format=\"ascii\">%.17g</DataArray></FieldData>\n"

// The files of a series lie in one folder, so they name each other without it.
static void write_name(FILE *file, const char *path) {
  for (const char *c = basename(path); *c; c++)
    fprintf(file, strchr("&<>\"\t\n\r", *c) ? "&#%d;" : "%c", *c);
}

// A piece takes one column of its halo too, so that no cells are missing between ranks.
static Box piece_of(const Run *run, int rank) {
  Box box = box_of(0, 0, run->recipe.points[2]);
  for (int d = 0; d < 2; d++) {
    Span span = span_of(&run->split, rank, d);
    box.first[d] = span.first;

    box.count[d] = min_int(span.count + 1, run->recipe.points[d] - span.first);
  }
  return box;
}

static void write_extent(FILE *file, const char *start, Box box) {
  fprintf(file, "%s=\"%d %d %d %d 0 %d\"", start, box.first[0], box.first[0] + box.count[0] - 1,
          box.first[1], box.first[1] + box.count[1] - 1, box.count[2] - 1);
}

static void write_points(FILE *file, const Run *run, Box piece, float *row) {
  const Earth *e = &run->recipe.earth;
  for (int k = 0; k < piece.count[2]; k++)
    for (int j = 0; j < piece.count[1]; j++) {
      float *to = row;
      for (int i = 0; i < piece.count[0]; i++) {
        *to++ = (float)((piece.first[0] + i) * e->h);
        *to++ = (float)((piece.first[1] + j) * e->h);
        *to++ = (float)-place_in(e, &run->block.survey, i, j, k).z;
      }
      fwrite(row, 3 * sizeof *row, piece.count[0], file);
    }
}

static void write_field(FILE *file, const Operands *op, const double *field, Box piece,
                        float *row) {
  int size = piece.count[0] * piece.count[1];
  ptrdiff_t *at = device->allocate(size * (sizeof *at + 3 * sizeof *field), ON_HOST);
  if (!at) return;
  double *plane = (double *)(at + size);
  for (int n = 0; n < size; n++) at[n] = offset_of(op, n % piece.count[0], n / piece.count[0], 0);
  for (int k = 0; k < piece.count[2]; k++) {
    gather_points(&(GatherArguments){field + k * op->plane, op->component, at, plane},
                  box_of(size, 1, 1));
    device->wait();
    for (const double *from = plane; !failure.code && from < plane + 3L * size;) {
      for (float *to = row; to < row + 3L * piece.count[0]; from += 3) {
        *to++ = (float)from[0];
        *to++ = (float)from[1];
        *to++ = (float)-from[2];
      }
      fwrite(row, 3 * sizeof *row, piece.count[0], file);
    }
  }
  device->release(at, ON_HOST);
}

void write_vtk_piece(FILE *file, const Run *run, const double *field, double time) {
  Box piece = piece_of(run, ranks.rank);
  uint64_t bytes = 3 * sizeof(float) * piece.count[0] * piece.count[1] * piece.count[2];
  fprintf(file, FILE_START, "StructuredGrid", BYTE_ORDER_NAME);
  write_extent(file, "<StructuredGrid WholeExtent", piece);
  fprintf(file, ">\n" TIME_VALUE, time);
  write_extent(file, "<Piece Extent", piece);
  fprintf(file,
          ">\n<Points><DataArray " VECTORS " format=\"appended\" offset=\"0\"/></Points>\n"
          "<PointData Vectors=\"u\"><DataArray Name=\"u\" " VECTORS
          " format=\"appended\" offset=\"%zu\"/></PointData>\n"
          "</Piece>\n</StructuredGrid>\n<AppendedData encoding=\"raw\">_",
          (size_t)bytes + sizeof bytes);
  float *row = allocate(piece.count[0], 3 * sizeof *row);

  fwrite(&bytes, sizeof bytes, 1, file);
  write_points(file, run, piece, row);
  fwrite(&bytes, sizeof bytes, 1, file);
  write_field(file, &run->block.op, field, piece, row);
  fputs("\n</AppendedData>\n</VTKFile>\n", file);
  free(row);
}

void write_vtk_index(FILE *file, const Run *run, const Texts *pieces, double time) {
  const int *points = run->recipe.points;
  fprintf(file, FILE_START, "PStructuredGrid", BYTE_ORDER_NAME);
  write_extent(file, "<PStructuredGrid GhostLevel=\"0\" WholeExtent",
               box_of(points[0], points[1], points[2]));
  fprintf(file,
          ">\n" TIME_VALUE "<PPoints><PDataArray " VECTORS "/></PPoints>\n"
          "<PPointData Vectors=\"u\"><PDataArray Name=\"u\" " VECTORS "/></PPointData>\n",
          time);
  for (int rank = 0; rank < ranks.size; rank++) {
    write_extent(file, "<Piece Extent", piece_of(run, rank));
    fputs(" Source=\"", file);
    write_name(file, pieces->items[rank]);
    fputs("\"/>\n", file);
  }
  fputs("</PStructuredGrid>\n</VTKFile>\n", file);
}

void write_vtk_series(FILE *file, const Texts *indices, const double *times) {
  fprintf(file, FILE_START "<Collection>\n", "Collection", BYTE_ORDER_NAME);
  for (int n = 0; n < indices->count; n++) {
    fprintf(file, "<DataSet timestep=\"%.17g\" file=\"", times[n]);
    write_name(file, indices->items[n]);
    fputs("\"/>\n", file);
  }
  fputs("</Collection>\n</VTKFile>\n", file);
}
