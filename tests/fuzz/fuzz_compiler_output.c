// libFuzzer's entry to the resource parser.
#include "resources/resources.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  json_t *rows = resources_in(text);
  char *dump = json_dumps(rows, 0);
  if (!dump) abort();
  free(dump);
  json_decref(rows);
  free(text);
  return 0;
}
