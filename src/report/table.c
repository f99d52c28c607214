#include "report/table.h"
#include "base/failure.h"
#include <stdlib.h>
#include <string.h>

// To be freed; NULL where there is no value.
static char *cell_text(const json_t *value, int decimals) {
  char *text = NULL;
  if (!value || json_is_null(value)) return NULL;
  if (json_is_string(value))
    text = strdup(json_string_value(value));
  else if (json_is_boolean(value))
    text = strdup(json_is_true(value) ? "yes" : "no");
  else if (!json_is_real(value))
    text = json_dumps(value, JSON_ENCODE_ANY);
  else if (asprintf(&text, decimals < 0 ? "%.*g" : "%.*f", decimals < 0 ? 6 : decimals,
                    json_real_value(value)) < 0)
    text = NULL;
  if (!text) abandon("out of memory");
  return text;
}

typedef struct {
  int width; // 0 to leave the column out
  bool is_text;
} Layout;

// A heading has one line or two. One line stands on the lower.
static int heading_line(const char *heading, bool upper, const char **start) {
  const char *newline = strchr(heading, '\n');
  *start = upper || !newline ? heading : newline + 1;
  if (upper) return newline ? (int)(newline - heading) : 0;
  return (int)strlen(*start);
}

static Layout lay_out(const json_t *rows, const Column *column) {
  Layout layout = {0};
  const char *start;
  int heading = max_int(heading_line(column->heading, true, &start),
                        heading_line(column->heading, false, &start));
  for (size_t r = 0; r < json_array_size(rows); r++) {
    const json_t *value = json_object_get(json_array_get(rows, r), column->field);
    char *text = cell_text(value, column->decimals);
    if (text) layout.width = max_int(layout.width, max_int((int)strlen(text), heading));
    layout.is_text |= json_is_string(value);
    free(text);
  }
  return layout;
}

int table_width(const json_t *rows, const Column *columns) {
  int width = -COLUMN_GAP;
  for (; columns->field; columns++) {
    int own = lay_out(rows, columns).width;
    if (own) width += own + COLUMN_GAP;
  }
  return width;
}

// Blanks are owed until text follows them, so that no line ends in any.
static void print_cell(FILE *file, Layout layout, const char *text, int length, int *owed) {
  int padding = layout.width - length;
  if (!layout.is_text) *owed += padding;
  if (length > 0) {
    fprintf(file, "%*s%.*s", *owed, "", length, text);
    *owed = 0;
  }
  *owed += COLUMN_GAP + (layout.is_text ? padding : 0);
}

void print_table(FILE *file, const json_t *rows, const Column *columns) {
  enum { UPPER_HEADING = -2, LOWER_HEADING = -1 };
  int count = 0;
  while (columns[count].field) count++;
  Layout *layouts = allocate(count, sizeof *layouts);
  long line = LOWER_HEADING, lines = (long)json_array_size(rows);
  for (int c = 0; c < count; c++) {
    layouts[c] = lay_out(rows, &columns[c]);
    if (layouts[c].width && strchr(columns[c].heading, '\n')) line = UPPER_HEADING;
  }
  for (; lines > 0 && line < lines; line++) {
    for (int c = 0, owed = 0; c < count; c++) {
      if (!layouts[c].width) continue;
      char *value = line < 0
                        ? NULL
                        : cell_text(json_object_get(json_array_get(rows, line), columns[c].field),
                                    columns[c].decimals);
      const char *text = value ? value : "-";
      int length = line < 0 ? heading_line(columns[c].heading, line == UPPER_HEADING, &text)
                            : (int)strlen(text);
      print_cell(file, layouts[c], text, length, &owed);
      free(value);
    }
    fputc('\n', file);
  }
  free(layouts);
}

static void print_quoted(FILE *file, const char *text) {
  // A spreadsheet would run text that starts like a formula.
  fputs(text[0] && strchr("=+-@\t\r", text[0]) ? "\"'" : "\"", file);
  for (; *text; text++) fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
  fputc('"', file);
}

static void print_field(FILE *file, const json_t *value) {
  if (json_is_null(value)) return;
  char *text = json_dumps(value, JSON_ENCODE_ANY);
  if (!text) abandon("out of memory");
  if (json_is_string(value) || json_is_array(value))
    print_quoted(file, json_is_string(value) ? json_string_value(value) : text);
  else
    fputs(text, file);
  free(text);
}

void print_csv(FILE *file, const json_t *rows) {
  json_t *first = json_array_get(rows, 0), *value;
  const char *field;
  for (size_t line = 0; first && line <= json_array_size(rows); line++) {
    const char *separator = "";
    json_object_foreach(first, field, value) {
      if (json_is_array(value)) continue; // only JSON has those
      fputs(separator, file);
      separator = ",";
      if (line == 0)
        fputs(field, file);
      else
        print_field(file, json_object_get(json_array_get(rows, line - 1), field));
    }
    fputc('\n', file);
  }
}
