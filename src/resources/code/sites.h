// One routine's marks as rows of a report's "sites", "arrays" and "pressure".
#pragma once

#include "resources/code/listing.h"

void add_sites(Findings *findings, const Summary *summary, const Mark *marks, int count);
