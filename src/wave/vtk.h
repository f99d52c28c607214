// VTK's XML formats for curved grids. Their z axis points up, so that hills do.
#pragma once

#include "bench/run.h"
#include <stdio.h>

// This rank's part of a field, whose halos must be current.
void write_vtk_piece(FILE *file, const Run *run, const double *field, double time);

// The index of one snapshot's pieces, which are named in order of rank.
void write_vtk_index(FILE *file, const Run *run, const Texts *pieces, double time);

// The list of a series' indices.
void write_vtk_series(FILE *file, const Texts *indices, const double *times);
