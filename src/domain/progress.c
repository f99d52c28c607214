#include "domain/progress.h"
#include "domain/ranks.h"
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

Progress start_progress(const char *unit, int total) {
  return (Progress){.unit = unit,
                    .total = total,
                    .start = omp_get_wtime(),
                    .visible = ranks.rank == 0 && isatty(STDERR_FILENO)};
}

void show_progress(Progress *progress, int done) {
  double now = omp_get_wtime();
  if (!progress->visible || now - progress->last_shown < 0.2) return;
  progress->last_shown = now;
  fprintf(stderr, "\r\033[K%s %d of %d, %.0f s left", progress->unit, done, progress->total,
          (now - progress->start) / done * (progress->total - done));
}

void end_progress(const Progress *progress) {
  if (progress->visible) fputs("\r\033[K", stderr);
}
