// libFuzzer's entry to the deck readers. A first line that starts with ! is a --set.
#include "base/failure.h"
#include "deck/deck.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size), *body = text, *assignment = NULL;
  if (text[0] == '!') assignment = strsep(&body, "\n") + 1;
  Deck deck;
  json_t *notes = json_array();
  failure.code = 0;
  bool read = deck_parse(&deck, "deck", body ? body : "") &&
              (!assignment || deck_override(&deck, assignment)) && deck_resolve(&deck, notes);
  if (read == (failure.code != 0)) abort(); // a refusal has a message, and only a refusal
  if (read) json_decref(deck_as_json(&deck));
  json_decref(notes);
  free(text);
  return 0;
}
