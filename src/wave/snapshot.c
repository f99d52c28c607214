// Snapshots in VTK's XML format for curved grids: a piece a rank, and an index that ParaView opens.
// Their z axis points up, so that hills do.
#include "problem/fill_passes.h"
#include "wave/wave.h"
#include <stdlib.h>
#include <string.h>

typedef char Name[LONGEST_TEXT + 64];

#define BYTE_ORDER_NAME (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian")
#define FILE_START                                                                                 \
  "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" "               \
  "header_type=\"UInt64\">\n"
#define VECTORS "type=\"Float32\" NumberOfComponents=\"3\""
#define TIME_VALUE                                                                                 \
  "<FieldData><DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "                \
  "format=\"ascii\">%.17g</DataArray></FieldData>\n"

static const char *piece_name(const Run *run, int step, int rank, Name name) {
  snprintf(name, sizeof(Name), "%s_%06d_r%d.vts", run->deck.settings.output_snapshots, step, rank);
  return name;
}

bool snapshots_possible(const Run *run) {
  Name name;
  return output_possible(piece_name(run, 0, ranks.rank, name));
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

static void write_points(FILE *file, const Earth *e, Box piece, float *row) {
  Profiles *along_x = allocate(piece.count[0], sizeof *along_x);
  for (int i = 0; i < piece.count[0]; i++) along_x[i] = profiles_at(e, piece.first[0] + i, 0);
  for (int k = 0; k < piece.count[2]; k++)
    for (int j = piece.first[1]; j < piece.first[1] + piece.count[1]; j++) {
      Profiles y = profiles_at(e, j, 1);
      Level level = level_at(e, k);
      float *to = row;
      for (int i = 0; i < piece.count[0]; i++) {
        *to++ = (float)((piece.first[0] + i) * e->h);
        *to++ = (float)(j * e->h);
        *to++ = (float)-place_at(e, along_x[i], y, level).z;
      }
      fwrite(row, 3 * sizeof *row, piece.count[0], file);
    }
  free(along_x);
}

static void write_field(FILE *file, Operands op, Box piece, float *row) {
  ptrdiff_t size = (ptrdiff_t)piece.count[0] * piece.count[1];
  double *plane = device->allocate(3 * size * sizeof *plane, ON_HOST);
  for (int k = 0; k < piece.count[2]; k++) {
    Box box = {{0, 0, k}, {piece.count[0], piece.count[1], 1}};
    extract_lu(&(ExtractArguments){op, box, plane}, box);
    device->wait();
    for (const double *from = plane; !failure.code && from < plane + size;) {
      for (float *to = row; to < row + (ptrdiff_t)3 * piece.count[0]; from++) {

        *to++ = (float)from[0];
        *to++ = (float)from[size];
        *to++ = (float)-from[2 * size];
      }
      fwrite(row, 3 * sizeof *row, piece.count[0], file);
    }
  }
  device->release(plane, ON_HOST);
}

static void write_piece(FILE *file, const Run *run, double *field, double time) {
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
  Operands op = run->block.op;
  op.lu = field;
  fwrite(&bytes, sizeof bytes, 1, file);
  write_points(file, &run->recipe.earth, piece, row);
  fwrite(&bytes, sizeof bytes, 1, file);
  write_field(file, op, piece, row);
  fputs("\n</AppendedData>\n</VTKFile>\n", file);
  free(row);
}

static void write_index(FILE *file, const Run *run, int step, double time) {
  const int *points = run->recipe.points;
  fprintf(file, FILE_START, "PStructuredGrid", BYTE_ORDER_NAME);
  write_extent(file, "<PStructuredGrid GhostLevel=\"0\" WholeExtent",
               box_of(points[0], points[1], points[2]));
  fprintf(file,
          ">\n" TIME_VALUE "<PPoints><PDataArray " VECTORS "/></PPoints>\n"
          "<PPointData Vectors=\"u\"><PDataArray Name=\"u\" " VECTORS "/></PPointData>\n",
          time);
  for (int rank = 0; rank < ranks.size; rank++) {
    Name name;
    write_extent(file, "<Piece Extent", piece_of(run, rank));
    fputs(" Source=\"", file);
    for (const char *c = basename(piece_name(run, step, rank, name)); *c; c++)
      fprintf(file, strchr("&<>\"\t\n\r", *c) ? "&#%d;" : "%c", *c);
    fputs("\"/>\n", file);
  }
  fputs("</PStructuredGrid>\n</VTKFile>\n", file);
}

void write_snapshot(Run *run, double *field, int step, double time) {
  halo_pack(run->halo, field);
  device->wait();
  halo_send(run->halo);
  halo_receive(run->halo, field);
  Name name;
  Output output;
  if (output_open(&output, piece_name(run, step, ranks.rank, name)))
    write_piece(output.stream, run, field, time);
  if (agree()) output_commit(&output); // one rank's failure leaves no rank's piece
  output_discard(&output);
  snprintf(name, sizeof name, "%s_%06d.pvts", run->deck.settings.output_snapshots, step);
  if (!agree() || ranks.rank > 0 || !output_open(&output, name)) return;
  write_index(output.stream, run, step, time);
  output_commit(&output);
}
