// Where SW4's own closure tables are not zero. Kernels may skip the rest if the caller's tables
// have no more than these entries. Planes count from 0, inward.
#pragma once

#include "stencil/operands.h"

// The entries of A(k,q,m) for one m.
typedef struct {
  Span k, q;
} TableBlock;

POINTWISE Span span_from(int first, int last) {
  Span span = {first, last - first + 1};
  return span;
}

POINTWISE TableBlock table_block(int first_k, int last_k, int first_q, int last_q) {
  TableBlock block = {span_from(first_k, last_k), span_from(first_q, last_q)};
  return block;
}

POINTWISE TableBlock dense_block(void) {
  return table_block(0, CLOSURE_PLANES - 1, 0, CLOSURE_REACH - 1);
}

POINTWISE TableBlock sparse_block(int m) {
  switch (m) {
  case 0: return table_block(0, 3, 0, 4); // the last q is for the tables without a ghost point
  case 1: return table_block(0, 3, 0, 3);
  case 2: return table_block(0, 4, 0, 4);
  case 3: return table_block(0, 5, 0, 5);
  case 4: return table_block(2, 5, 2, 6);
  case 5: return table_block(3, 5, 3, 7);
  case 6: return table_block(4, 5, 4, 7);
  default: return table_block(5, 5, 5, 7);
  }
}

// The entries of B(k,q) for one k. Each lies in a row of sparse_block(q).
POINTWISE Span sparse_slope(int k) {
  return span_from(k < 4 ? 0 : k - 2, k == 0 ? 3 : k == 1 ? 2 : k + 2);
}
enum { WIDEST_SPARSE_SLOPE = 6 };

POINTWISE Span mirrored_span(Span span, int planes) {
  Span mirror = {planes - span.first - span.count, span.count};
  return mirror;
}

// Source m's block, where planes count towards the boundary and not away from it.
POINTWISE TableBlock mirrored_block(int m) {
  TableBlock block = sparse_block(CLOSURE_REACH - 1 - m);
  TableBlock mirror = {mirrored_span(block.k, CLOSURE_PLANES),
                       mirrored_span(block.q, CLOSURE_REACH)};
  return mirror;
}
