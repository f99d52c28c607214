#include "bench/sample.h"

enum { AIMED_POINTS = 1 << 14, AIMED_BOXES = 1024, CORNERS = 4 };

static Sample tiled(const Operands *op, int width, int height, int depth) {
  Sample s = {.points = {op->nx, op->ny, op->nz}, .size = {width, height, depth}};
  for (int d = 0; d < 3; d++) s.tiles[d] = ceil_div(s.points[d], s.size[d]);
  s.count = (long)s.tiles[0] * s.tiles[1] * s.tiles[2];
  return s;
}

Sample plan_sample(const Operands *op, bool every_point, unsigned long seed) {
  if (every_point || (double)op->nx * op->ny * op->nz <= AIMED_POINTS)
    return tiled(op, BOX_WIDTH, BOX_HEIGHT, BOX_DEPTH);
  int width = min_int(ceil_div(op->nx, AIMED_BOXES), BOX_WIDTH);
  int height = min_int(ceil_div(op->ny, AIMED_BOXES), BOX_HEIGHT);
  long boxes = max_int(ceil_div(op->nx, width), ceil_div(op->ny, height));
  int depth = max_int(1, (int)(AIMED_POINTS / (boxes * width * height)));
  Sample s = tiled(op, width, height, min_int(depth, BOX_DEPTH));
  s.scattered = boxes > s.tiles[2] ? boxes : s.tiles[2];
  s.count = s.scattered + (long)CORNERS * ceil_div(op->nz, BOX_DEPTH);
  s.seed = seed;
  return s;
}

// The corners' whole columns are the only points that read the corners of the halo.
static Box corner_box(const Sample *s, long n) {
  int k = (int)(n / CORNERS) * BOX_DEPTH;
  return (Box){{n & 1 ? s->points[0] - 1 : 0, n & 2 ? s->points[1] - 1 : 0, k},
               {1, 1, min_int(BOX_DEPTH, s->points[2] - k)}};
}

// Steps of a prime above any count visit every tile of a direction once.
static int scattered_tile(const Sample *s, long n, int d) {
  const long primes[] = {179424673, 275604541, 373587883};
  return (int)((n * primes[d] + (long)(scramble(3 * s->seed + d) >> 32)) % s->tiles[d]);
}

Box sample_box(const Sample *s, long n) {
  if (s->scattered && n >= s->scattered) return corner_box(s, n - s->scattered);
  Box box;
  long rest = n;
  for (int d = 0; d < 3; rest /= s->tiles[d++]) {
    int tile = s->scattered ? scattered_tile(s, n, d) : (int)(rest % s->tiles[d]);
    box.first[d] = tile * s->size[d];
    box.count[d] = min_int(s->size[d], s->points[d] - box.first[d]);
  }
  return box;
}
