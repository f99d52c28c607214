// The few fields of NVIDIA's machine code that tell of spills, from Volta on. Running nvdisasm on a
// whole library would take minutes. NVIDIA does not publish these, so tests hold them to ptxas.
#pragma once

#include "resources/binaries/content.h"

enum { FIRST_DECODED_SM = 70, SASS_BYTES = 16 };

typedef enum {
  OTHER_INSTRUCTION,
  LOCAL_STORE,  // STL
  LOCAL_LOAD,   // LDL
  SHARED_STORE, // STS
  SHARED_LOAD,  // LDS
  STACK_MOVE,   // integer arithmetic whose result is the stack pointer, R1
} SassKind;

typedef struct {
  SassKind kind;
  int bytes, data_register, offset; // of a load or a store
  bool is_on_stack;                 // its address is the stack pointer plus the offset
} Sass;

static inline Sass decode_sass(Content code, size_t address) {
  enum { STACK_POINTER = 1 };
  uint64_t words[2];
  if (!COPY_HEADER(words, rest_of(code, address))) return (Sass){0};
  int result = (int)(words[0] >> 16 & 0xff), source = (int)(words[0] >> 32 & 0xff);
  Sass sass = {.bytes = (const int[]){1, 1, 2, 2, 4, 8, 16, 16}[words[1] >> 9 & 7],
               .offset = (int)(words[0] >> 40),
               .is_on_stack = (words[0] >> 24 & 0xff) == STACK_POINTER};
  switch (words[0] & 0x1ff) {
  case 0x187: sass.kind = LOCAL_STORE; break;
  case 0x183: sass.kind = LOCAL_LOAD; break;
  case 0x188: sass.kind = SHARED_STORE; break;
  case 0x184: sass.kind = SHARED_LOAD; break;
  case 0x002: // MOV
  case 0x010: // IADD3
  case 0x012: // LOP3
  case 0x024: // IMAD
  case 0x035: // IADD
  case 0x036: // VIADD
    sass.kind = result == STACK_POINTER ? STACK_MOVE : OTHER_INSTRUCTION;
    break;
  default: break;
  }
  sass.data_register = sass.kind == LOCAL_STORE || sass.kind == SHARED_STORE ? source : result;
  return sass;
}
