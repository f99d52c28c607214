// A list of texts that grows: notes, reasons, names.
#pragma once

typedef struct {
  char **items;
  int count;
} Texts;

// To be freed; never NULL.
char *new_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// Takes over the text.
void append_text(Texts *texts, char *text);
#define add_text(texts, ...) append_text(texts, new_text(__VA_ARGS__))

void free_texts(Texts *texts);
