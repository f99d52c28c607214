// One routine's instructions, gathered by the line of source that a person would edit, as rows of a
// report's "lines".
#pragma once

#include "resources/code/listing.h"

void add_lines(Findings *findings, const Summary *summary, const Mark *marks, int count);
