// LLNL's positional deck: data sets of a header and fifteen lines that each describe an array.
#include "base/failure.h"
#include "deck/formats.h"
#include "problem/recipe.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAYS = 15, HEADER_NUMBERS = 14, ARRAY_NUMBERS = 17 };
enum { TOP_FLAG = 4, BOTTOM_FLAG, BOUNDS, NZ = BOUNDS + 6 }; // places in the header
enum { SIZES = 2, ARRAY_BOUNDS = 5 };                        // places after an array's name

typedef struct {
  const char *path, *next;
  int line;
} Reader;

typedef struct {
  long header[HEADER_NUMBERS];
  int line;
} DataSet;

static bool at_end(Reader *reader) {
  for (; *reader->next && strchr(" \t\r\n", *reader->next); reader->next++)
    reader->line += *reader->next == '\n' || (*reader->next == '\r' && reader->next[1] != '\n');
  return !*reader->next;
}

static bool read_numbers(Reader *reader, long *numbers, int count, const char *what) {
  for (int n = 0; n <= count; n++) {
    const char *word = reader->next += strspn(reader->next, " \t");
    size_t length = strcspn(word, " \t\r\n");
    if ((length == 0) != (n == count))
      return fail(BAD_INPUT, "%s:%d: %s needs exactly %d numbers", reader->path, reader->line, what,
                  count);
    if (n == count) break;
    char *end;
    errno = 0;
    numbers[n] = strtol(word, &end, 10);
    if (errno || end != word + length || fabs((double)numbers[n]) > 1e15)
      return fail(BAD_INPUT, "%s:%d: %.*s is not a whole number in range", reader->path,
                  reader->line, (int)length, word);
    reader->next = end;
  }
  return true;
}

static bool check_header(const Reader *reader, const long *header) {
  const long *bounds = header + BOUNDS;
  const char *fault = NULL;
  for (int n = 0; n < BOUNDS; n++)
    if (header[n] != 0 && (header[n] != 1 || n < TOP_FLAG))
      fault = "the first four flags must be 0, and the next two 0 or 1";
  for (int d = 0; d < 6; d += 2)
    if (bounds[d + 1] - bounds[d] < 2L * REACH || bounds[d + 1] - bounds[d] > MOST_POINTS)
      fault = "the bounds hold no computed point, or too many";
  if (bounds[4] != 1 - GHOST_PLANES || bounds[5] != header[NZ] + GHOST_PLANES || header[NZ] < 1)
    fault = "kfirst and klast must be -2 and nz + 3, with nz at least 1";
  return !fault || fail(BAD_INPUT, "%s:%d: %s", reader->path, reader->line, fault);
}

static bool read_data_set(Reader *reader, DataSet *set) {
  set->line = reader->line;
  if (!read_numbers(reader, set->header, HEADER_NUMBERS, "a data set's first line") ||
      !check_header(reader, set->header))
    return false;
  for (int array = 0; array < ARRAYS; array++) {
    int last_line = reader->line;
    if (at_end(reader))
      return fail(BAD_INPUT, "%s:%d: the deck ends after %d of a data set's %d arrays",
                  reader->path, last_line, array, ARRAYS);
    reader->next += strcspn(reader->next, " \t\r\n"); // its name
    long numbers[ARRAY_NUMBERS] = {0};
    if (!read_numbers(reader, numbers, ARRAY_NUMBERS, "after its name, an array's line"))
      return false;
    double stride = 1;
    bool agrees = true;
    for (ptrdiff_t d = 0; d < 3; d++) {
      const long *bounds = set->header + BOUNDS + 2 * d;
      stride *= (double)numbers[SIZES + d];
      agrees = agrees && numbers[SIZES + d] == bounds[1] - bounds[0] + 1 &&
               (double)numbers[ARRAY_BOUNDS + 8 + d] == stride &&
               memcmp(numbers + ARRAY_BOUNDS + 2 * d, bounds, 2 * sizeof *bounds) == 0;
    }
    if (!agrees || stride * (double)numbers[1] != (double)numbers[ARRAY_NUMBERS - 1])
      return fail(BAD_INPUT,
                  "%s:%d: the array's sizes, bounds or strides contradict each other or line %d",
                  reader->path, reader->line, set->line);
  }
  return true;
}

static void take(Deck *deck, KeyNumber key, int *field, long value, int line) {
  if (deck->line[key] != COMMAND_LINE) {
    *field = (int)value;
    deck->line[key] = line;
  }
}

bool read_positional(Deck *deck) {
  Settings *s = &deck->settings;
  Reader reader = {deck->path, deck->text, 1};
  DataSet set = {0}, chosen = {0};
  int count = 0;
  while (!at_end(&reader)) {
    if (!read_data_set(&reader, &set)) return false;
    if (++count == s->problem_dataset || s->problem_dataset == UNSET) chosen = set;
  }
  if (s->problem_dataset > count)
    return deck_fail(deck, KEY_problem_dataset, "= %d, but the deck has %d", s->problem_dataset,
                     count);
  if (s->problem_dataset == UNSET) s->problem_dataset = count;
  const long *header = chosen.header, *bounds = header + BOUNDS;
  int closures = header[TOP_FLAG] ? (header[BOTTOM_FLAG] ? BOTH_CLOSED : TOP_CLOSED)
                                  : (header[BOTTOM_FLAG] ? BOTTOM_CLOSED : NONE_CLOSED);
  take(deck, KEY_grid_nx, &s->grid_nx, bounds[1] - bounds[0] - 3, chosen.line);
  take(deck, KEY_grid_ny, &s->grid_ny, bounds[3] - bounds[2] - 3, chosen.line);
  take(deck, KEY_grid_nz, &s->grid_nz, header[NZ], chosen.line);
  take(deck, KEY_grid_closures, &s->grid_closures, closures, chosen.line);
  take(deck, KEY_problem_fill, &s->problem_fill, SW4CK, chosen.line);
  // LLNL's program holds the published norm itself, and its scripts look for the error.
  if (deck->line[KEY_verify_sum_squares] != COMMAND_LINE &&
      deck->line[KEY_problem_dataset] != COMMAND_LINE && s->grid_nx == 745 && s->grid_ny == 745 &&
      s->grid_nz == 18 && closures == BOTH_CLOSED) {

    s->verify_sum_squares = 202.0512747393526638;
    deck->line[KEY_verify_sum_squares] = chosen.line;
  }
  return true;
}
