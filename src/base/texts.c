#include "base/texts.h"
#include "base/failure.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *new_text(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) abandon("out of memory");
  return text;
}

void append_text(Texts *texts, char *text) { APPEND(texts) = text; }

void free_texts(Texts *texts) {
  for (int n = 0; n < texts->count; n++) free(texts->items[n]);
  free(texts->items);
  *texts = (Texts){0};
}
