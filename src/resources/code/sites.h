// One routine's marks, as rows of a report's "sites" and "pressure".
#pragma once

#include "resources/code/listing.h"

// The usage is NULL for a device function.
void add_sites(Findings *findings, const Summary *summary, const Usage *usage, const Mark *marks,
               int count);
