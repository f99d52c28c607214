#include "base/json.h"
#include <stdlib.h>

json_t *text_as_json(const char *text) {
  json_t *value = text ? json_string(text) : json_null();
  if (value) return value;
  char *copy = new_text("%s", text);
  for (char *c = copy; *c; c++)
    if (*c & 0x80) *c = '?';
  value = json_string(copy);
  free(copy);
  return value;
}
