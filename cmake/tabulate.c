// A step of the build: prints the report of the GPU code in one file, for the program to embed.
#include "base/failure.h"
#include "base/json.h"
#include "resources/binaries/containers.h"
#include "resources/rows.h"

int main(int argc, char **argv) {
  if (argc != 3) abandon("usage: tabulate BINARY REPORT");
  Findings findings = {0};
  read_resource_file(&findings, argv[1]);
  if (failure.code) abandon(failure.message);
  json_t *report = new_report();
  put(report, "resources", rows_of(&findings));
  return json_dump_file(report, argv[2], JSON_COMPACT) != 0;
}
