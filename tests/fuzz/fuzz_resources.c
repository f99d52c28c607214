// libFuzzer's entry to every reader of text about kernels, and to what is made of their findings.
#include "base/failure.h"
#include "base/json.h"
#include "report/resource_text.h"
#include "resources/changes.h"
#include "resources/code/amd_listing.h"
#include "resources/code/nvidia_listing.h"
#include "resources/readers/text.h"
#include "resources/rows.h"
#include <stdint.h>
#include <stdlib.h>

static void read_as_listings(Findings *findings, FILE *text, FILE *twin) {
  Listing listing = start_listing(findings);
  read_nvidia_listing(&listing, text, twin);
  rewind(text);
  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, text) > 0) read_disassembly_line(&listing, "gfx908", line);
  free(line);
  finish_listing(&listing, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  FILE *text = fmemopen((void *)data, size, "r"), *twin = fmemopen((void *)data, size, "r");
  Findings findings = {.file = "input", .sites = json_array(), .pressure = json_array()};
  read_resource_text(&findings, text);
  rewind(text);
  read_as_listings(&findings, text, twin);

  int matched;
  json_t *rows = rows_of(&findings), *changes = changes_between(rows, rows, &matched);
  if (json_array_size(changes) > 0) abort();
  json_t *report = json_pack("{so sO sO}", "resources", rows, "sites", findings.sites, "pressure",
                             findings.pressure);
  FILE *nowhere = fopen("/dev/null", "w");
  print_resources(nowhere, report);
  fclose(nowhere);
  fclose(twin);
  fclose(text);
  json_decref(report);
  json_decref(changes);
  free_findings(&findings);
  take_failure();
  return 0;
}
