// How this binary was built.
#pragma once

#include <jansson.h>

json_t *build_as_json(void);
