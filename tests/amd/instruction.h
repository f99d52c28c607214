// One line of llvm-objdump's disassembly of GFX9 code.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t i32;
typedef int64_t i64;

// One numbering for all registers: the scalar ones, the vector ones, then the accumulators.
enum {
  VCC = 106,
  EXEC = 126,
  FIRST_VGPR = 128,
  FIRST_AGPR = FIRST_VGPR + 256,
  REGISTERS = FIRST_AGPR + 256
};

struct Operand {
  enum { NONE, SCALAR, VECTOR, INTEGER, HEXADECIMAL, FLOAT } kind = NONE;
  int first = 0, count = 0; // registers
  bool negated = false, absolute = false;
  i64 integer = 0;
  double real = 0;
  u32 mask = ~0U; // with shift, SDWA's choice of a byte or a half
  int shift = 0;
};

struct Lds;
struct Wave;
struct Instruction;
typedef std::function<void(Wave &, const Instruction &)> Action;
typedef std::map<std::string, Action> Actions; // by name, without _e32, _e64 or _sdwa

// The counter that s_waitcnt knows a memory instruction by.
enum class Queue { NONE, VECTOR_MEMORY, LDS, SCALAR_MEMORY };

struct Instruction {
  std::string name, text;
  std::vector<Operand> operands;
  const Action *action = nullptr; // none if the instruction or a part of it is unknown
  u64 address = 0;
  int target = -1; // of a branch, as an index
  int offset = 0, pair[2] = {0, 0}, vmcnt = -1, lgkmcnt = -1;
  Queue queue = Queue::NONE;
  bool loads = false; // into its first operand
};

Instruction parse_instruction(const std::string &line, const Actions &actions);

void define_scalar_actions(Actions &actions);
void define_vector_actions(Actions &actions);
void define_memory_actions(Actions &actions);
