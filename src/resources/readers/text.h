// Any text with kernels' figures in it: a build's log, assembly, notes or a stored report.
#pragma once

#include "resources/findings.h"
#include <stdio.h>

// Gives whether it is a report.
bool read_resource_text(Findings *findings, FILE *text);
