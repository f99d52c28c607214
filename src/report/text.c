#include "report/text.h"
#include "base/json.h"
#include "report/resource_columns.h"
#include <string.h>

void print_machine(FILE *file, const json_t *report) {
  const json_t *machine = json_object_get(report, "machine"),
               *mapping = json_object_get(report, "mapping");
  bool gpu = *text_in(machine, "device");
  fprintf(file, "Machine   %s: %s; %.0f rank(s), %.0f thread(s) each\n", text_in(report, "backend"),
          text_in(machine, gpu ? "device" : "cpu"), number_in(report, "ranks"),
          number_in(report, "threads"));
  if (json_is_true(json_object_get(machine, "simulated")))
    fputs("          executed in software, not on hardware, so its times mean nothing\n", file);
  enum { SHOWN = 8 };
  size_t count = json_array_size(mapping);
  for (size_t n = 0; gpu && count > 1 && n < count && n < SHOWN; n++) {
    const json_t *seat = json_array_get(mapping, n);
    fprintf(file, "          rank %zu: %s, device %.0f (%s)\n", n, text_in(seat, "host"),
            number_in(seat, "device"), text_in(seat, "device_id"));
  }
  if (gpu && count > SHOWN) fprintf(file, "          (the JSON report lists the rest)\n");
}

static void print_problem(FILE *file, const json_t *report) {
  const json_t *deck = json_object_get(report, "deck");
  fprintf(file, "Problem   %.0f x %.0f x %.0f%s, %s, %s fill, closures %s, %s",
          number_in(deck, "grid.nx"), number_in(deck, "grid.ny"), number_in(deck, "grid.nz"),
          strcmp(text_in(deck, "grid.sizes"), "global") ? " a rank" : "",
          text_in(deck, "problem.operator"), text_in(deck, "problem.fill"),
          text_in(deck, "grid.closures"),
          *text_in(deck, "problem.update") ? text_in(deck, "problem.update") : "wave");
  if (number_in(report, "ranks") > 1)
    fprintf(file, ", split %.0f x %.0f", number_in(deck, "mpi.px"), number_in(deck, "mpi.py"));
  fputc('\n', file);
  print_machine(file, report);
  size_t trials = json_array_size(json_object_get(report, "tuning"));
  fprintf(file, "Variant   %s", text_in(report, "variant"));
  if (strcmp(text_in(deck, "kernel.tables"), "sparse") == 0) fputs(" for sparse tables", file);
  if (trials) fprintf(file, ", the fastest of %zu tried", trials);
  fputs("\n\n", file);
}

static void print_kernels(FILE *file, const json_t *report) {
  static const Column columns[] = {{"name", "kernel", 0}, {"median_ms", "ms", 4}, REGISTER_COLUMNS,
                                   SPILL_COLUMNS,         OCCUPANCY_COLUMNS,      {0}};
  json_t *kernels = json_deep_copy(json_object_get(json_object_get(report, "timing"), "kernels")),
         *kernel;
  size_t n;
  json_array_foreach(kernels, n, kernel) {
    json_object_update(kernel, json_object_get(kernel, "resources"));
  }
  json_t *rows = with_spills_by_unit(kernels);
  print_table(file, rows, columns);
  json_decref(rows);
  fputc('\n', file);
  json_array_foreach(kernels, n, kernel) {
    if (number_in(kernel, "number") > 0)
      fprintf(file, "Kernel %.0f time %.4f\n", number_in(kernel, "number"),
              number_in(kernel, "median_ms"));
  }
  json_decref(kernels);
}

static void print_timing(FILE *file, const json_t *timing, bool several_ranks) {
  double ms = number_in(timing, "median_ms");
  fprintf(file, "Total kernel runtime = %.4f milliseconds (%.0f us )\n", ms, 1e3 * ms);
  if (!isnan(number_in(timing, "halo_ms")))
    fprintf(file,
            "Halo      %.4f ms of that total is halo exchange, which the kernels' rows leave out\n",
            number_in(timing, "halo_ms"));
  fprintf(file, "Spread    %.4f to %.4f ms over %.0f repeats\n", number_in(timing, "min_ms"),
          number_in(timing, "max_ms"), number_in(timing, "repeats"));
  const json_t *by_rank = json_object_get(timing, "over_ranks");
  if (several_ranks)
    fprintf(file, "Ranks     %.4f, %.4f, %.4f ms (least, median, most)\n",
            number_in(by_rank, "min_ms"), number_in(by_rank, "median_ms"),
            number_in(by_rank, "max_ms"));

  if (isnan(number_in(timing, "points_per_second"))) return;
  fprintf(file, "Rate      %.1f GB/s", number_in(timing, "gb_per_second"));
  if (!isnan(number_in(timing, "gflops")))
    fprintf(file, ", %.0f GFLOP/s (%.0f by SW4CK's count of operations)",
            number_in(timing, "gflops"), number_in(timing, "sw4_equivalent_gflops"));
  fputc('\n', file);
  fprintf(file, "Floor     %.4f ms to stream the arrays, %.0f%% of the time\n",
          number_in(timing, "stream_ms"), 100 * number_in(timing, "share_of_floor"));
}

static void print_wave(FILE *file, const json_t *wave) {
  fprintf(file, "\nWave      %.0f steps of %.6g to t = %.6g; largest eigenvalue %.6g\n",
          number_in(wave, "steps"), number_in(wave, "dt"), number_in(wave, "end_time"),
          number_in(wave, "spectral_radius"));
  fprintf(file, "Energy    drifts by %.2g; the operator is symmetric to %.2g\n",
          number_in(wave, "energy_drift"), number_in(wave, "asymmetry"));
  if (!isnan(number_in(wave, "error_l2")))
    fprintf(file, "Solution  off by %.4g in the L2 norm\n", number_in(wave, "error_l2"));
  fprintf(file, "Step      %.4f ms: stencil %.4f, halo %.4f, boundary %.4f, update %.4f\n",
          number_in(wave, "step_ms"), number_in(wave, "stencil_ms"), number_in(wave, "halo_ms"),
          number_in(wave, "boundary_ms"), number_in(wave, "update_ms"));
}

static void print_verdict(FILE *file, const json_t *verify) {
  const json_t *passed = json_object_get(verify, "passed"),
               *failures = json_object_get(verify, "failures");
  fprintf(file, "\nVerdict   %s",
          json_is_null(passed)   ? "NOT CHECKED"
          : json_is_true(passed) ? "PASSED"
                                 : "FAILED");
  if (number_in(verify, "points") > 0)
    fprintf(file, ": %.0f points compared with the reference operator",
            number_in(verify, "points"));
  if (!isnan(number_in(verify, "max_error")))
    fprintf(file, ", largest error %.2g", number_in(verify, "max_error"));
  fputc('\n', file);
  if (json_is_true(passed) && *text_in(verify, "cross_checked_with"))
    fprintf(file, "          on noise, every point also agrees with the %s variant\n",
            text_in(verify, "cross_checked_with"));
  for (size_t n = 0; n < json_array_size(failures); n++)
    fprintf(file, "          %s\n", json_string_value(json_array_get(failures, n)));
}

void print_run(FILE *file, const json_t *report) {
  const json_t *norms = json_object_get(report, "norms"),
               *verify = json_object_get(report, "verify");
  print_problem(file, report);
  print_kernels(file, report);
  print_timing(file, json_object_get(report, "timing"), number_in(report, "ranks") > 1);
  const json_t *merit = json_object_get(report, "figure_of_merit");
  if (!isnan(number_in(merit, "value")))
    fprintf(file, "Figure of merit: %s = %.6g %s\n", text_in(merit, "name"),
            number_in(merit, "value"), text_in(merit, "unit"));
  fprintf(file, "\nMIN = %.17g\nMAX = %.17g\nNorm of output %.17g\n", number_in(norms, "min"),
          number_in(norms, "max"), number_in(norms, "sum_squares"));
  if (!isnan(number_in(verify, "expected_sum_squares")))
    fprintf(file, "Error = %.2g %%\n", 100 * number_in(verify, "sum_squares_error"));
  const json_t *wave = json_object_get(report, "wave");
  if (number_in(wave, "steps") > 0) print_wave(file, wave);
  print_verdict(file, verify);
}
