// Chooses each rank's back end, device and threads. All of these are collective.
#pragma once

#include "base/texts.h"
#include "deck/deck.h"
#include "device/device.h"
#include "domain/cores.h"

typedef struct {
  char host[64], id[32];
  int device;
  int sharers; // ranks that use this one's device memory
  CoreShare cores;
} Seat;

typedef struct {
  DeviceInfo info;
  Seat own;
  Seat *seats; // of every rank; to be freed
} Machine;

// Makes it the device in use, and gives the value of run.backend; UNSET after a failure.
int choose_backend(const Deck *deck, Texts *notes);

bool open_machine(Machine *machine, const Deck *deck, Texts *notes);
