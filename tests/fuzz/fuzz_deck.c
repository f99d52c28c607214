// libFuzzer's entry to the deck readers. A first line that starts with ! is a --set.
#include "base/failure.h"
#include "deck/read.h"
#include "deck/rules.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size), *body = text, *assignment = NULL;
  if (text[0] == '!') assignment = strsep(&body, "\n") + 1;
  Deck deck;
  Texts notes = {0};
  take_failure();
  bool read = deck_parse(&deck, "deck", body ? body : "") &&
              (!assignment || deck_override(&deck, assignment)) && deck_resolve(&deck, &notes) &&
              deck_fit_machine(&deck, CPU, 1, &notes);
  if (read == (failure.code != 0)) abort(); // a refusal has a message, and only a refusal
  if (read) json_decref(settings_as_json(&deck.settings));
  free_texts(&notes);
  free(text);
  return 0;
}
