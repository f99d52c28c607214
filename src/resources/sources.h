// The text of the source files that line tables name.
#pragma once

#include "resources/findings.h"

// NULL if the file or the line is not there. It lasts as long as the findings.
const char *source_line(Findings *findings, const char *path, int line);
