#include "domain/halo.h"
#include "domain/halo_passes.h"
#include "domain/ranks.h"
#include <mpi.h>
#include <stdlib.h>

enum { OUT, IN };

typedef struct {
  int rank, di, dj;
} Link;

struct Halo {
  Link links[MOST_LINKS];
  HaloArguments moves[2]; // OUT packs and IN unpacks, a patch a link
  int columns;
  size_t bytes;                   // of each buffer
  double *buffer[2], *staging[2]; // on the device, and their copies on the host if staged
  MPI_Datatype column;            // keeps the count of a long message within an int
  MPI_Request requests[2 * MOST_LINKS];
  MPI_Status statuses[2 * MOST_LINKS];
  int request_count, done;
  double polling_seconds;
};

// Along one direction: the points that go to the neighbour at `side`, or those that come from it.
static Span strip(int points, int side, int way) {
  if (side == 0) return (Span){0, points};
  int inside = side < 0 ? 0 : points - REACH;
  return (Span){way == OUT ? inside : inside + side * REACH, REACH};
}

static void add_link(Halo *halo, const Operands *op, Link link) {
  int n = halo->moves[OUT].patch_count;
  halo->links[n] = link;
  for (int way = OUT; way <= IN; way++) {
    Span x = strip(op->nx, link.di, way), y = strip(op->ny, link.dj, way);
    halo->moves[way].patches[n] = (Patch){x.first, y.first, x.count, y.count, halo->columns, NULL};
    halo->moves[way].patch_count++;
  }
  halo->columns += halo->moves[OUT].patches[n].width * halo->moves[OUT].patches[n].height;
}

static ptrdiff_t message_start(const Halo *halo, int link) {
  return (ptrdiff_t)3 * halo->moves[OUT].planes.count * halo->moves[OUT].patches[link].before;
}

static void place_messages(Halo *halo) {
  int count = halo->moves[OUT].patch_count;
  for (int n = 0; n < count; n++) {
    halo->moves[OUT].patches[n].buffer = halo->buffer[OUT] + message_start(halo, n);
    // A periodic rank that is its own neighbour unpacks what it packed for the opposite side.
    // Links are in order of direction and then all exist, so that side is the mirror image.
    halo->moves[IN].patches[n].buffer = halo->links[n].rank == ranks.rank
                                            ? halo->buffer[OUT] + message_start(halo, count - 1 - n)
                                            : halo->buffer[IN] + message_start(halo, n);
  }
}

Halo *halo_create(const Split *split, const Operands *op, bool direct) {
  Halo *halo = allocate(1, sizeof *halo);
  // A closure reads its ghost plane in the point's own column only.
  int above = op->closed[TOP] ? 0 : REACH, below = op->closed[BOTTOM] ? 0 : REACH;
  Span planes = {-above, above + op->nz + below};
  halo->moves[OUT] = (HaloArguments){.op = *op, .planes = planes, .move = PACK};
  halo->moves[IN] = (HaloArguments){.op = *op, .planes = planes, .move = UNPACK};
  for (int dj = -1; dj <= 1; dj++)
    for (int di = -1; di <= 1; di++) {
      int rank = neighbour_of(split, ranks.rank, di, dj);
      if ((di || dj) && rank >= 0) add_link(halo, op, (Link){rank, di, dj});
    }
  MPI_Type_contiguous(planes.count, MPI_DOUBLE, &halo->column);
  MPI_Type_commit(&halo->column);
  halo->bytes = sizeof(double) * 3 * planes.count * halo->columns;
  for (int way = OUT; way <= IN && halo->columns; way++) {
    halo->buffer[way] = device->allocate(halo->bytes, ON_DEVICE);
    if (device->is_gpu && !direct && ranks.size > 1)
      halo->staging[way] = device->allocate(halo->bytes, ON_HOST);
  }
  if (!failure.code) place_messages(halo);
  return halo;
}

double halo_bytes(const Split *split, const Operands *op) {
  double columns = 0;
  if (split->periodic || split->parts[0] > 1) columns += 2.0 * REACH * (op->ny + 2 * REACH);
  if (split->periodic || split->parts[1] > 1) columns += 2.0 * REACH * op->nx;
  return 2 * sizeof(double) * 3 * columns * (op->nz + 2 * REACH);
}

void halo_destroy(Halo *halo) {
  if (!halo) return;
  for (int way = OUT; way <= IN; way++) {
    device->release(halo->buffer[way], ON_DEVICE);
    device->release(halo->staging[way], ON_HOST);
  }
  MPI_Type_free(&halo->column);
  free(halo);
}

const Operands *halo_operands(const Halo *halo) { return &halo->moves[IN].op; }

bool halo_exists(const Halo *halo) { return halo->columns > 0; }

Part halo_part(const Halo *halo, TileSet tiles) {
  Part part = {.tiles = tiles};
  for (const Link *link = halo->links; link < halo->links + halo->moves[OUT].patch_count; link++) {
    if (link->di) part.pending[0][link->di > 0] = true;
    if (link->dj) part.pending[1][link->dj > 0] = true;
  }
  return part;
}

static void move(const Halo *halo, HaloArguments arguments, double *field) {
  arguments.field = field;
  if (halo->columns) move_halos(&arguments, box_of(halo->columns, 3, arguments.planes.count));
}

void halo_poison(Halo *halo, double *field) {
  HaloArguments arguments = halo->moves[IN];
  arguments.move = POISON;
  move(halo, arguments, field);
}

void halo_pack(Halo *halo, double *field) { move(halo, halo->moves[OUT], field); }

void halo_send(Halo *halo) {
  if (halo->staging[OUT]) device->copy_beside(halo->staging[OUT], halo->buffer[OUT], halo->bytes);
  halo->request_count = halo->done = 0;
  halo->polling_seconds = 0;
  for (int way = IN; way >= OUT; way--)
    for (int n = 0; n < halo->moves[way].patch_count; n++) {
      const Link *link = &halo->links[n];
      if (link->rank == ranks.rank) continue;
      double *message =
          (halo->staging[way] ? halo->staging[way] : halo->buffer[way]) + message_start(halo, n);
      int count = 3 * halo->moves[way].patches[n].width * halo->moves[way].patches[n].height;
      int direction = link->di + 3 * link->dj; // two ranks can be neighbours on several sides
      MPI_Request *request = &halo->requests[halo->request_count++];
      if (way == IN)
        MPI_Irecv(message, count, halo->column, link->rank, 4 - direction, MPI_COMM_WORLD, request);
      else
        MPI_Isend(message, count, halo->column, link->rank, 4 + direction, MPI_COMM_WORLD, request);
    }
}

void halo_poll(void *argument) {
  Halo *halo = argument;
  if (halo->done) return;
  double start = MPI_Wtime();
  MPI_Testall(halo->request_count, halo->requests, &halo->done, halo->statuses);
  halo->polling_seconds += MPI_Wtime() - start;
}

double halo_polling_ms(const Halo *halo) { return 1e3 * halo->polling_seconds; }

void halo_receive(Halo *halo, double *field) {
  MPI_Waitall(halo->request_count, halo->requests, halo->statuses);
  if (halo->staging[IN]) device->copy_beside(halo->buffer[IN], halo->staging[IN], halo->bytes);
  HaloArguments arguments = halo->moves[IN];
  if (ranks.size == 1) arguments.move = WRAP;
  move(halo, arguments, field);
}
