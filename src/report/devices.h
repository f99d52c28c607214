// The back ends of this build, and the devices that each finds.
#pragma once

#include <jansson.h>
#include <stdio.h>

json_t *devices_report(void);
void print_devices(FILE *file, const json_t *report);
char *device_list_as_text(void); // to be freed
