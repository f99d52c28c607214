// Floating-point operations a point, a multiply-add counting as two. A test counts the formulas
// of stencil/ and holds them to these; docs/report.md gives the method.
#pragma once

enum {
  FUSED_CENTRED_OPERATIONS = 486,
  FUSED_CLOSURE_OPERATIONS = 915,
  CLASSIC_CENTRED_OPERATIONS = 1974,
  CLASSIC_CLOSURE_OPERATIONS = 2202,
  // As SW4CK counts its own formulation.
  SW4_CENTRED_OPERATIONS = 2126,
  SW4_CLOSURE_OPERATIONS = 6049,
};
