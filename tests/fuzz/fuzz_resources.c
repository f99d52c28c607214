// libFuzzer's entry to every reader of text about kernels and of cubins, and to what is made of
// their findings.
#include "base/failure.h"
#include "base/json.h"
#include "report/resource_text.h"
#include "report/side_by_side.h"
#include "resources/binaries/device_code.h"
#include "resources/changes.h"
#include "resources/code/amd_listing.h"
#include "resources/code/nvidia_listing.h"
#include "resources/pairing.h"
#include "resources/readers/text.h"
#include "resources/rows.h"
#include <stdlib.h>

static FILE *open_bytes(const uint8_t *data, size_t size) {
  FILE *text = fmemopen((void *)data, size, "r");
  if (!text) abort();
  return text;
}

static void read_as_listings(Findings *findings, const uint8_t *data, size_t size) {
  FILE *texts[] = {open_bytes(data, size), open_bytes(data, size), open_bytes(data, size)};
  Listing listing = start_listing(findings);
  read_nvidia_listing(&listing, (NvidiaCode){"sm_90", texts[0], texts[1], NULL});
  json_t *functions = json_pack("{si}", "k", 0);
  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, texts[2]) > 0)
    read_disassembly_line(&listing, "gfx908", functions, line);
  free(line);
  finish_listing(&listing, 0);
  json_decref(functions);
  for (int n = 0; n < COUNT_OF(texts); n++) fclose(texts[n]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  Findings findings = {.file = "input"};
  read_cubin(&findings, (Content){.bytes = (const char *)data, .size = size});
  findings.sites = json_array();
  findings.arrays = json_array();
  findings.pressure = json_array();
  FILE *text = open_bytes(data, size);
  read_resource_text(&findings, text);
  fclose(text);
  read_as_listings(&findings, data, size);

  int matched;
  json_t *rows = rows_of(&findings), *pairs = pair_rows(rows, rows, true);
  json_t *changes = changes_in(pairs, &matched);
  if (json_array_size(changes) > 0) abort();
  json_t *report =
      json_pack("{so so sO sO sO}", "table", side_by_side(rows), "resources", rows, "sites",
                findings.sites, "arrays", findings.arrays, "pressure", findings.pressure);
  FILE *nowhere = fopen("/dev/null", "w");
  if (!nowhere) abort();
  print_resources(nowhere, report, false);
  fclose(nowhere);
  json_decref(report);
  json_decref(changes);
  json_decref(pairs);
  free_findings(&findings);
  take_failure();
  return 0;
}
