// The command line.
#pragma once

#include "deck/deck.h"
#include <stdio.h>

typedef struct {
  const char **items;
  int count;
} Words;

typedef struct Options Options;

typedef struct {
  const char *name, *arguments, *help;
  const char *accepts; // the letters of its options, as in options.c
  int least_files, most_files;
  bool uses_mpi;
  json_t *(*work)(const Options *options); // the report, or NULL
  void (*print)(FILE *file, const json_t *report);
  // In the place of `print`, where options shape the text.
  void (*show)(const Options *options, const json_t *report, bool has_standard_output);
  const char *table; // the report's array that --csv writes
} Command;

struct Options {
  const Command *command;
  Words files, sets, varies;
  const char *json, *csv, *kernel, *arch, *baseline, *gate;
  bool warn, where, annotate, table, all, check, help, version;
};

// commands[0] is the one that needs no name.
bool parse_options(Options *options, const Command *commands, int argc, char **argv);
void free_options(Options *options);
void print_help(FILE *file, const Command *commands);

// Rank 0 reads the first file and shares it; then each --set is applied. `*text` is to be freed.
bool load_deck(const Options *options, Deck *deck, char **text);
