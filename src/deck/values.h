// A key's value, from text and to JSON.
#pragma once

#include "deck/keys.h"
#include <jansson.h>

// A failure's message starts with `place`.
bool parse_value(Settings *settings, const Key *key, const char *text, const char *place);
void reset_value(Settings *settings, const Key *key);

// JSON null for a key without a value.
json_t *value_as_json(const Settings *settings, const Key *key);
bool same_value(const Settings *a, const Settings *b, const Key *key);

// Whether a key that may be left out has no value.
bool is_none(const Settings *settings, const Key *key);
