// What nvdisasm prints.
#pragma once

#include "resources/code/listing.h"
#include <stdio.h>

// It gives source lines or live registers, but not both at once, so there are two texts.
void read_nvidia_listing(Listing *listing, FILE *with_lines, FILE *with_live_registers);
