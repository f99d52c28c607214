// Floating-point operations a point, a multiply-add counting as two. A test counts the formulas
// of stencil/ and holds them to these; docs/report.md gives the method.
#pragma once

enum {
  FUSED_CENTRED_OPERATIONS = 1,
  FUSED_CLOSURE_OPERATIONS = 1,
  CLASSIC_CENTRED_OPERATIONS = 1,
  CLASSIC_CLOSURE_OPERATIONS = 1,
  // As SW4CK counts its own formulation.
  SW4_CENTRED_OPERATIONS = 2126,
  SW4_CLOSURE_OPERATIONS = 6049,
};
