// Where in the source registers spill and are live, as text.
#pragma once

#include <jansson.h>
#include <stdio.h>

void print_where(FILE *file, const json_t *report, bool with_files);
void print_annotated(FILE *file, const json_t *lines, bool with_files);
