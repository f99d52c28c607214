// The parts of wave mode.
#pragma once

#include "base/files.h"
#include "bench/apply.h"
#include "wave/wave_passes.h"

// Besides u and lu, a wave needs two more fields.
enum { WAVE_COMPONENTS = 6 };

// Works out the pulse's place, and checks it, the receivers and the output paths. Not collective.
bool prepare_wave(Run *run);

// to = W from, after setting from's boundary values.
Times apply_wave_operator(Run *run, double *from, double *to);
void set_shape(const Run *run, double *field, Shape shape, double time);

typedef struct {
  double radius;    // the largest eigenvalue of -W, from below
  double asymmetry; // the largest (u,Wv) - (v,Wu) met, as a share of (v,Wv)
} Spectrum;
Spectrum estimate_spectrum(Run *run); // lanczos.c; uses every field

typedef struct { // receivers.c
  SampleArguments sample;
  int count;
  Output output;
} Receivers;
json_t *open_receivers(Receivers *receivers, const Run *run); // gives their places
void record_receivers(Receivers *receivers, const double *field, double time);
void close_receivers(Receivers *receivers, bool keep);

void write_snapshot(Run *run, double *field, int step, double time); // snapshot.c
bool snapshots_possible(const Run *run);
