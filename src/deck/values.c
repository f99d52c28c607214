#include "deck/values.h"
#include "base/failure.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

// Why the first `length` characters are not a number that the key allows, or NULL.
static const char *read_number(const Key *key, const char *text, size_t length, double *value) {
  static char range[96];
  char word[LONGEST_TEXT + 1], *end;
  snprintf(word, sizeof word, "%.*s", (int)length, text);
  if (strchr(word, ','))
    return "write a decimal point, not a comma, and put spaces between the values of a list";
  char *exponent = strpbrk(word, "dD"); // Fortran's
  if (exponent) *exponent = 'e';
  errno = 0;
  *value = strtod(word, &end);
  if (end == word || *end || word[strspn(word, "0123456789+-.eE")]) return "not a number";
  if (errno == ERANGE) return "too large or too small for a double";
  if (key->type == WHOLE && *value != floor(*value)) return "not a whole number";
  // 1.000 is a thousand in much of the world.
  const char *point = strchr(word, '.');
  if (key->type == WHOLE && point && strcmp(point, ".000") == 0)
    return "ambiguous; write a whole number without a point";
  snprintf(range, sizeof range, "must be from %.9g to %.9g", key->allowed.low, key->allowed.high);
  return *value < key->allowed.low || *value > key->allowed.high ? range : NULL;
}

static const char *read_list(const Key *key, const char *text, LIST_value *list) {
  for (list->count = 0; *text; list->count++) {
    if (list->count == LONGEST_LIST) return "a list holds at most 32 values";
    size_t length = strcspn(text, BLANKS);
    bool separator = text[length - 1] == ',' && text[length]; // "1, 2" is a list; "1,2" may not be
    const char *fault = read_number(key, text, length - separator, &list->values[list->count]);
    if (fault) return fault;
    text += length + strspn(text + length, BLANKS);
  }
  return NULL;
}

static const char *read_choice(const Key *key, const char *text, int *choice) {
  static char expected[1024];
  *choice = find_choice(key, text);
  if (*choice != UNSET) return NULL;
  char *list = list_choices(key);
  snprintf(expected, sizeof expected, "must be one of: %s%s",
           strcmp(key->fallback, "auto") ? "" : "auto ", list);
  free(list);
  return expected;
}

static const char *read_value(const Key *key, const char *text, void *field) {
  double number = 0;
  const char *fault = NULL;
  switch (key->type) {
  case WHOLE:
    fault = read_number(key, text, strlen(text), &number);
    if (!fault) *(int *)field = (int)number;
    return fault;
  case NUMBER: return read_number(key, text, strlen(text), field);
  case CHOICE: return read_choice(key, text, field);
  case LIST: return read_list(key, text, field);
  case TEXT: snprintf(field, sizeof(TEXT_value), "%s", text);
  }
  json_t *valid = json_string(text);
  json_decref(valid);
  return valid ? NULL : "not UTF-8 text";
}

void reset_value(Settings *settings, const Key *key) {
  void *field = (char *)settings + key->offset;
  if (key->fallback[0] && strcmp(key->fallback, "auto") != 0) {
    read_value(key, key->fallback, field);
    return;
  }
  switch (key->type) {
  case WHOLE:
  case CHOICE: *(int *)field = UNSET; break;
  case NUMBER: *(double *)field = NAN; break;
  case LIST: ((LIST_value *)field)->count = 0; break;
  case TEXT: *(char *)field = 0;
  }
}

static void trim(const char **text, size_t *length) {
  while (*length && isspace((unsigned char)**text)) {
    ++*text;
    --*length;
  }
  while (*length && isspace((unsigned char)(*text)[*length - 1])) --*length;
}

bool parse_value(Settings *settings, const Key *key, const char *text, const char *place) {
  size_t length = strlen(text);
  trim(&text, &length);
  if (length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0]) {
    text++;
    length -= 2;
    trim(&text, &length);
  }
  if (length > LONGEST_TEXT)
    return fail(BAD_INPUT, "%s: %s is longer than %d characters", place, key->name, LONGEST_TEXT);
  TEXT_value bare;
  snprintf(bare, sizeof bare, "%.*s", (int)length, text);
  bool may_be_absent = !key->fallback[0] || strcmp(key->fallback, "auto") == 0;
  bool says_none = !key->fallback[0] && strcasecmp(bare, "none") == 0;
  if (says_none || (may_be_absent && strcasecmp(bare, key->fallback) == 0)) {
    reset_value(settings, key);
    return true;
  }
  const char *fault =
      length ? read_value(key, bare, (char *)settings + key->offset) : "a value is missing";
  return !fault || fail(BAD_INPUT, "%s: %s = %s: %s", place, key->name, bare, fault);
}

static json_t *list_as_json(const LIST_value *list) {
  json_t *array = list->count ? json_array() : json_null();
  for (int n = 0; n < list->count; n++) json_array_append_new(array, json_real(list->values[n]));
  return array;
}

json_t *value_as_json(const Settings *settings, const Key *key) {
  const void *field = (const char *)settings + key->offset;
  switch (key->type) {
  case WHOLE: return *(const int *)field == UNSET ? json_null() : json_integer(*(const int *)field);
  case NUMBER:
    return isnan(*(const double *)field) ? json_null() : json_real(*(const double *)field);
  case CHOICE: return json_pack("s?", choice_word(key, *(const int *)field));
  case LIST: return list_as_json(field);
  case TEXT: return *(const char *)field ? json_string(field) : json_null();
  }
  return json_null();
}

bool same_value(const Settings *a, const Settings *b, const Key *key) {
  json_t *first = value_as_json(a, key), *second = value_as_json(b, key);
  bool same = json_equal(first, second);
  json_decref(first);
  json_decref(second);
  return same;
}

bool is_none(const Settings *settings, const Key *key) {
  json_t *value = value_as_json(settings, key);
  bool absent = !key->fallback[0] && json_is_null(value);
  json_decref(value);
  return absent;
}
