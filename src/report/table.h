// An array of JSON objects as an aligned table, or as CSV.
#pragma once

#include <jansson.h>
#include <stdio.h>

// A list of columns ends with a NULL field.
typedef struct {
  const char *field, *heading; // a newline divides a heading
  int decimals;                // of real numbers; -1 for as few as show six digits
} Column;

enum { COLUMN_GAP = 2 };

int table_width(const json_t *rows, const Column *columns);

// Leaves out columns that no row has a value for.
void print_table(FILE *file, const json_t *rows, const Column *columns);

// Every field of the rows, which must all have the same ones.
void print_csv(FILE *file, const json_t *rows);
