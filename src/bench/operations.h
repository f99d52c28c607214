// Floating-point operations a point, a multiply-add counting as two. A test counts the formulas
// of stencil/ and holds them to these; docs/report.md gives the method.
#pragma once

enum {
  // Fused, on each.
  GPU_CENTRED_OPERATIONS = 410,
  GPU_CLOSURE_OPERATIONS = 882,
  CPU_CENTRED_OPERATIONS = 400,
  CPU_CLOSURE_OPERATIONS = 758,
  // Classic, on either.
  CLASSIC_CENTRED_OPERATIONS = 1961,
  CLASSIC_CLOSURE_OPERATIONS = 2160,
  // As SW4CK counts its own formulation.
  SW4_CENTRED_OPERATIONS = 2126,
  SW4_CLOSURE_OPERATIONS = 6049,
};
