// A line that counts and estimates the time left, on rank 0, if standard error is a terminal.
#pragma once

typedef struct {
  const char *unit;
  int total;
  double start, last_shown;
  bool visible;
} Progress;

Progress start_progress(const char *unit, int total);
void show_progress(Progress *progress, int done);
void end_progress(const Progress *progress);
