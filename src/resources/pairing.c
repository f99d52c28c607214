// Names hold line numbers, lambdas' numbers and hashes, which change when nothing else does. So
// rows are grouped by the rest of their names, and paired within a group.
#include "resources/pairing.h"
#include "base/failure.h"
#include "base/json.h"
#include "resources/scan.h"

enum { SHORTEST_HASH = 6 };

static bool is_all_of(const char *word, size_t length, const char *characters) {
  return length > 0 && strspn(word, characters) >= length;
}

// As 42, 42ul, l42 or L42, lambda2, or a hash.
static bool is_passing(const char *word, size_t length, bool may_be_short_hash) {
  const char *number = after(word, "lambda") ? word + strlen("lambda") : word;
  if (number == word && (*word == 'l' || *word == 'L')) number++;
  size_t rest = length - (number - word), digits = strspn(number, "0123456789");
  if (rest == 0) return length > 1;
  if (digits > 0 && (digits >= rest || is_all_of(number + digits, rest - digits, "ul")))
    return true;
  return is_all_of(word, length, "0123456789abcdef") &&
         (length >= SHORTEST_HASH || may_be_short_hash);
}

// What stays of a name when its source moves; to be freed.
static char *lasting_name(const char *name) {
  char *lasting = new_text("%s", name), *to = lasting;
  // OpenMP's kernels start with the numbers of their file's device and inode.
  const char *offloaded = after_any(name, "__omp_offloading_");
  for (int words_after = 0; *name;) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length])) length++;
    bool is_file_number = length > 0 && offloaded && name >= offloaded && words_after++ < 2;
    if (length > 0 && is_passing(name, length, is_file_number))
      *to++ = '0';
    else
      to = mempcpy(to, name, length ? length : 1);
    name += length ? length : 1;
  }
  *to = 0;
  return lasting;
}

char *chip_of(const json_t *row) {
  const char *arch = text_in(row, "arch");
  return new_text("%.*s", (int)strcspn(arch, ":"), arch);
}

bool all_name_their_arch(const json_t *rows) {
  for (size_t n = 0; n < json_array_size(rows); n++) {
    const json_t *row = json_array_get(rows, n);
    if (!*text_in(row, "arch") && !json_is_true(json_object_get(row, "is_function"))) return false;
  }
  return true;
}

typedef struct {
  const json_t *row;
  char *group;
  int index;   // in its build
  int partner; // in its group's members of the other build, or UNKNOWN
} Member;

typedef struct {
  Member *items;
  int count;
} Members;

// Numbers in names compare by their values, so this is the order of the source.
static int name_order(const Member *a, const Member *b) {
  int order = strverscmp(text_in(a->row, "kernel"), text_in(b->row, "kernel"));
  return order ? order : strcmp(text_in(a->row, "arch"), text_in(b->row, "arch"));
}

static int by_group_and_name(const void *a, const void *b) {
  const Member *first = a, *second = b;
  int order = strcmp(first->group, second->group);
  if (!order) order = name_order(first, second);
  return order ? order : first->index - second->index;
}

static Members members_of(const json_t *rows, bool with_arch) {
  Members members = {allocate(json_array_size(rows), sizeof(Member)), (int)json_array_size(rows)};
  for (int n = 0; n < members.count; n++) {
    const json_t *row = json_array_get(rows, n);
    char *chip = chip_of(row), *name = lasting_name(text_in(row, "kernel"));
    members.items[n] = (Member){row, new_text("%s %s", with_arch ? chip : "", name), n, UNKNOWN};
    free(chip);
    free(name);
  }
  qsort(members.items, members.count, sizeof(Member), by_group_and_name);
  return members;
}

static bool look_alike(const Member *a, const Member *b) {
  for (int f = 0; f < REPORTED_FIGURES; f++)
    if (fabs(number_in(a->row, figure_fields[f]) - number_in(b->row, figure_fields[f])) > 0)
      return false;
  return true;
}

static void join(Members old, int o, Members new, int n) {
  old.items[o].partner = n;
  new.items[n].partner = o;
}

static void pair_by_name(Members old, Members new) {
  for (int o = 0, n = 0; o < old.count && n < new.count;) {
    int order =
        strverscmp(text_in(old.items[o].row, "kernel"), text_in(new.items[n].row, "kernel"));
    if (order == 0) join(old, o, new, n);
    o += order <= 0;
    n += order >= 0;
  }
}

static int next_single(Members members, int from) {
  while (from < members.count && members.items[from].partner != UNKNOWN) from++;
  return from;
}

static int count_singles(Members members) {
  int count = 0;
  for (int n = 0; n < members.count; n++) count += members.items[n].partner == UNKNOWN;
  return count;
}

// Pairs those that are still single. One that the longer list has too many is passed over where the
// next is more like the other list's.
static void pair_in_order(Members longer, Members shorter) {
  int excess = count_singles(longer) - count_singles(shorter);
  int l = next_single(longer, 0);
  for (int s = next_single(shorter, 0); s < shorter.count; s = next_single(shorter, s + 1)) {
    int match = l, passed = 0;
    while (passed < excess && !look_alike(&longer.items[match], &shorter.items[s])) {
      match = next_single(longer, match + 1);
      passed++;
    }
    if (look_alike(&longer.items[match], &shorter.items[s])) {
      excess -= passed;
      l = match;
    }
    join(longer, l, shorter, s);
    l = next_single(longer, l + 1);
  }
}

// Gives how many pairs differ in a figure.
static int pair_group(Members old, Members new, bool by_name_first) {
  for (int n = 0; n < old.count; n++) old.items[n].partner = UNKNOWN;
  for (int n = 0; n < new.count; n++) new.items[n].partner = UNKNOWN;
  if (by_name_first) pair_by_name(old, new);
  if (old.count >= new.count)
    pair_in_order(old, new);
  else
    pair_in_order(new, old);
  int differing = 0;
  for (const Member *m = new.items; m < new.items + new.count; m++)
    differing += m->partner != UNKNOWN && !look_alike(m, &old.items[m->partner]);
  return differing;
}

// A kernel that moved may have taken the line, and so the name, that another had. Then the order of
// the source pairs them better than their names do, and the figures show it.
static void pair_best(Members old, Members new) {
  int by_name = pair_group(old, new, true);
  if (by_name > 0 && pair_group(old, new, false) >= by_name) pair_group(old, new, true);
}

static Members take_group(Members all, int *next, const char *group) {
  while (*next < all.count && strcmp(all.items[*next].group, group) < 0) ++*next;
  Members members = {all.items + *next, 0};
  for (; *next < all.count && strcmp(all.items[*next].group, group) == 0; ++*next) members.count++;
  return members;
}

static void free_members(Members members) {
  for (int n = 0; n < members.count; n++) free(members.items[n].group);
  free(members.items);
}

json_t *pair_rows(const json_t *before, const json_t *after, bool with_arch) {
  Members old = members_of(before, with_arch), new = members_of(after, with_arch);
  json_t *pairs = json_array();
  for (int n = 0; n < new.count; n++)
    json_array_append_new(pairs, json_pack("[nO]", json_array_get(after, n)));
  bool *is_taken = allocate(old.count, sizeof *is_taken);
  for (int o = 0, n = 0; n < new.count;) {
    const char *group = new.items[n].group;
    Members olds = take_group(old, &o, group), news = take_group(new, &n, group);
    pair_best(olds, news);
    for (const Member *m = news.items; m < news.items + news.count; m++) {
      if (m->partner == UNKNOWN) continue;
      int index = olds.items[m->partner].index;
      json_array_set(json_array_get(pairs, m->index), BEFORE, json_array_get(before, index));
      is_taken[index] = true;
    }
  }
  for (int n = 0; n < old.count; n++)
    if (!is_taken[n]) json_array_append_new(pairs, json_pack("[On]", json_array_get(before, n)));
  free(is_taken);
  free_members(old);
  free_members(new);
  return pairs;
}

// The template's arguments up to its first lambda, without those that are numbers.
static char *lambda_key(const json_t *row, bool with_arch) {
  const char *name = text_in(row, "kernel"), *at = strchr(name, '<');
  if (!at || !strstr(at, "lambda")) return NULL;
  char *key = new_text("%s %s", with_arch ? text_in(row, "arch") : "", at), *to = strchr(key, '<');
  for (int depth = 0; *at; at++) {
    depth += (*at == '<') - (*at == '>');
    if (depth == 0 || after(at, "lambda")) break;
    if (depth == 1 && strchr("<, ", *at))
      at += strspn(at + 1, "0123456789");
    else
      *to++ = *at;
  }
  *to = 0;
  return key;
}

void pair_by_lambda(json_t *pairs, bool with_arch) {
  json_t *added = json_object(), *kept = json_array(), *pair;
  size_t n;
  json_array_foreach(pairs, n, pair) { // the added ones come before the removed
    json_t *before = side_of(pair, BEFORE), *after = side_of(pair, AFTER);
    char *key = before && after ? NULL : lambda_key(before ? before : after, with_arch);
    json_t *waiting = key ? json_object_get(added, key) : NULL;
    if (key && after && !waiting) json_object_set(added, key, pair);
    if (waiting && before) {
      json_array_set(waiting, BEFORE, before);
      json_object_del(added, key);
    } else {
      json_array_append(kept, pair);
    }
    free(key);
  }
  json_array_clear(pairs);
  json_array_extend(pairs, kept);
  json_decref(kept);
  json_decref(added);
}
