// Every command's result is a JSON object; text and CSV are drawn from it.
#pragma once

#include "base/texts.h"
#include <jansson.h>
#include <math.h>
#include <string.h>

enum { SCHEMA = 1 };

static inline json_t *new_report(void) { return json_pack("{si}", "schema", SCHEMA); }

// Takes over the value.
static inline void put(json_t *object, const char *name, json_t *value) {
  json_object_set_new(object, name, value);
}

// null for what is not finite
static inline json_t *number(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *whole_number(double value) {
  return isfinite(value) ? json_integer((json_int_t)value) : json_null();
}

// null for NULL. Where the text is not UTF-8, its bytes beyond ASCII become question marks.
json_t *text_as_json(const char *text);

// NaN, or "", for what is missing.
static inline double number_in(const json_t *object, const char *name) {
  json_t *value = json_object_get(object, name);
  return json_is_number(value) ? json_number_value(value) : NAN;
}
static inline const char *text_in(const json_t *object, const char *name) {
  const char *text = json_string_value(json_object_get(object, name));
  return text ? text : "";
}
static inline bool rows_differ_in(const json_t *rows, const char *name) {
  for (size_t n = 1; n < json_array_size(rows); n++)
    if (strcmp(text_in(json_array_get(rows, n), name), text_in(json_array_get(rows, 0), name)) != 0)
      return true;
  return false;
}

static inline json_t *texts_as_json(const Texts *texts) {
  json_t *array = json_array();
  for (int n = 0; n < texts->count; n++)
    json_array_append_new(array, text_as_json(texts->items[n]));
  return array;
}
