// Usages as the rows of a report's "resources", and back.
#pragma once

#include "resources/findings.h"

json_t *usage_as_json(const Usage *usage);

// The kernels that are wanted, and the device functions among them that spill.
json_t *rows_of(const Findings *findings);

void add_stored_row(Findings *findings, json_t *row);
