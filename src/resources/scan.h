// Picks words and figures out of the lines that compilers print.
#pragma once

#include "base/texts.h"
#include "resources/findings.h"
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *text;
  Figure figure;
} Label;

static inline const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

// What follows `start` and any blanks if the text begins with it, or NULL.
static inline const char *after(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0 ? skip_blanks(text + strlen(start)) : NULL;
}

static inline const char *after_any(const char *text, const char *part) {
  const char *found = strstr(text, part);
  return found ? after(found, part) : NULL;
}

static inline int figure_at(const char *digits) {
  size_t length = digits ? strspn(digits, "0123456789") : 0;
  return length > 0 && length < 10 ? (int)strtol(digits, NULL, 10) : UNKNOWN;
}

static inline int figure_before(const char *line, const char *words) {
  const char *digits = strstr(line, words);
  while (digits && digits > line && isdigit((unsigned char)digits[-1])) digits--;
  return figure_at(digits);
}

// Without the quotes round it; to be freed.
static inline char *symbol_at(const char *text) {
  text += strspn(text, "'\"");
  return new_text("%.*s", (int)strcspn(text, " \t'\""), text);
}

static inline void copy_arch(char arch[ARCH_SIZE], const char *text) {
  int length = (int)strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-:+");
  snprintf(arch, ARCH_SIZE, "%.*s", length, text);
}

// The label that the text begins with, or NULL. A list of labels ends with a NULL text.
static inline const Label *label_at(const Label *labels, const char *text) {
  while (labels->text && !after(text, labels->text)) labels++;
  return labels->text ? labels : NULL;
}

// An index from texts to usages.
static inline void remember(json_t *index, const char *key, const Usage *usage) {
  json_object_set_new_nocheck(index, key, json_integer(usage->number));
}
static inline Usage *recall(const Findings *findings, const json_t *index, const char *key) {
  const json_t *number = json_object_get(index, key);
  return number ? findings->usages.items[json_integer_value(number)] : NULL;
}
