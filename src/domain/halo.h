// The exchange of a three-component field's halos with up to eight neighbours.
#pragma once

#include "domain/split.h"

typedef struct Halo Halo;

// `direct` hands device pointers to MPI; otherwise a GPU's messages pass through pinned memory.
Halo *halo_create(const Split *split, const Operands *op, bool direct);
void halo_destroy(Halo *halo);

// The most memory that halo_create() takes, on the device and again on the host if it stages.
double halo_bytes(const Split *split, const Operands *op);

const Operands *halo_operands(const Halo *halo); // those that it was made for
bool halo_exists(const Halo *halo);
Part halo_part(const Halo *halo, TileSet tiles);

// Sets the halos that an exchange will fill to NaN.
void halo_poison(Halo *halo, double *field);

// An exchange is these three in order. Work queued between them overlaps the messages.
void halo_pack(Halo *halo, double *field);
void halo_send(Halo *halo); // once the device has packed
void halo_receive(Halo *halo, double *field);

// Lets MPI move the messages on while the CPU computes; fits Application.poll.
void halo_poll(void *halo);
double halo_polling_ms(const Halo *halo); // since halo_send()
