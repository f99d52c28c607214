#include "domain/split.h"

bool choose_parts(Split *split, int size) {
  int best = 0;
  double least = 0;
  for (int px = 1; px <= size; px++) {
    int parts[] = {px, size / px};
    bool possible = size % px == 0;
    for (int d = 0; d < 2; d++) {
      if (split->parts[d] && split->parts[d] != parts[d]) possible = false;
      if ((parts[d] > 1 || split->periodic) && split->points[d] / parts[d] < REACH)
        possible = false;
    }
    // Ties go to the smaller px, whose halos are whole rows.
    double cuts = (parts[0] - 1.0) * split->points[1] + (parts[1] - 1.0) * split->points[0];
    if (possible && (!best || cuts < least)) {
      best = px;
      least = cuts;
    }
  }
  if (best) {
    split->parts[0] = best;
    split->parts[1] = size / best;
  }
  return best;
}

static int place_of(const Split *split, int rank, int d) {
  return d == 0 ? rank % split->parts[0] : rank / split->parts[0];
}

Span span_of(const Split *split, int rank, int d) {
  int place = place_of(split, rank, d);
  int each = split->points[d] / split->parts[d], extra = split->points[d] % split->parts[d];
  return (Span){place * each + min_int(place, extra), each + (place < extra)};
}

int neighbour_of(const Split *split, int rank, int di, int dj) {
  int place[] = {place_of(split, rank, 0) + di, place_of(split, rank, 1) + dj};
  for (int d = 0; d < 2; d++) {
    if (!split->periodic && (place[d] < 0 || place[d] >= split->parts[d])) return -1;
    place[d] = (place[d] + split->parts[d]) % split->parts[d];
  }
  return place[0] + place[1] * split->parts[0];
}
