// A command's output files: checked before the work, and written after it.
#pragma once

#include "cli/options.h"

// Refuses --json and --csv where they are each other or an input, or cannot be written.
bool check_report_files(const Options *options);

// The same for a deck's seismograms and snapshots. Collective.
bool check_wave_outputs(const Options *options, const Deck *deck);

void write_report(const Options *options, const json_t *report);
