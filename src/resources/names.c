#include "resources/names.h"
#include "base/texts.h"
#include <ctype.h>
#include <fnmatch.h>
#include <regex.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ runtime's, which has no C header
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

// Compilers append marks such as $1 and .intern.HASH, which differ between builds.
char *readable_name(const char *symbol) {
  if (strncmp(symbol, "_Z", 2) != 0) return new_text("%s", symbol);
  char *bare = new_text("%.*s", (int)strcspn(symbol, "."), symbol), *mark = strrchr(bare, '$');
  if (mark && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")]) *mark = 0;
  char *readable = __cxa_demangle(bare, NULL, NULL, NULL);
  free(bare);
  return readable ? readable : new_text("%s", symbol);
}

static void drop_parameters(char *name) {
  char *to = name;
  int depth = 0;
  for (const char *from = name; *from; from++) {
    // A cast, as in (Kind)2, goes too.
    depth += *from == '(';
    if (depth == 0) *to++ = *from;
    depth -= *from == ')' && depth > 0;
  }
  *to = 0;
}

// Also drops the suffixes of numbers, as in 4u.
static char *without_spaces(const char *name) {
  char *bare = new_text("%s", name), *to = bare;
  for (const char *from = name; *from; from++) {
    size_t suffix = to > bare && isdigit((unsigned char)to[-1]) ? strspn(from, "ul") : 0;
    if (suffix && from[suffix] && strchr(",>", from[suffix])) from += suffix;
    if (*from != ' ') *to++ = *from;
  }
  *to = 0;
  return bare;
}

bool names_function(const char *readable, const char *function) {
  if (!strchr(readable, '(')) return strcmp(readable, function) == 0;
  char *whole = without_spaces(strncmp(readable, "void ", 5) == 0 ? readable + 5 : readable);
  char *wanted = without_spaces(function);
  drop_parameters(whole);
  ptrdiff_t before = (ptrdiff_t)strlen(whole) - (ptrdiff_t)strlen(wanted);
  bool is_it = before >= 0 && strcmp(whole + before, wanted) == 0 &&
               (before == 0 || whole[before - 1] == ':');
  free(whole);
  free(wanted);
  return is_it;
}

// Names that lose their middle keep apart by a mark made from the whole.
static unsigned mark_of(const char *name) {
  uint32_t hash = 0;
  for (; *name; name++) hash = (hash + (unsigned char)*name) * 2654435761U;
  return hash >> 16;
}

char *name_within(const char *name, int columns) {
  if ((int)strlen(name) <= columns) return new_text("%s", name);
  char *bare = new_text("%s", strncmp(name, "void ", 5) == 0 ? name + 5 : name);
  drop_parameters(bare);
  int length = (int)strlen(bare), room = columns - (int)strlen(" #0000"), tail = room / 4;
  char *text = length <= room ? new_text("%s #%04x", bare, mark_of(name))
                              : new_text("%.*s..%s #%04x", room - tail - 2, bare,
                                         bare + length - tail, mark_of(name));
  free(bare);
  return text;
}

// NULL if the pattern is not one. A run has one pattern and many names, so the last is kept.
static const regex_t *as_expression(const char *pattern) {
  static char *last_pattern;
  static regex_t expression;
  static bool is_valid;
  if (!last_pattern || strcmp(last_pattern, pattern) != 0) {
    if (is_valid) regfree(&expression);
    free(last_pattern);
    last_pattern = new_text("%s", pattern);
    is_valid = regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) == 0;
  }
  return is_valid ? &expression : NULL;
}

static bool text_matches(const char *pattern, const char *text) {
  if (strstr(text, pattern) || fnmatch(pattern, text, 0) == 0) return true;
  const regex_t *expression = as_expression(pattern);
  return expression && regexec(expression, text, 0, NULL, 0) == 0;
}

bool name_matches(const char *pattern, const char *symbol) {
  if (!pattern || text_matches(pattern, symbol)) return true;
  char *name = readable_name(symbol);
  bool matches = text_matches(pattern, name);
  free(name);
  return matches;
}
