// A wavefront's state, and the execution of one instruction.
#pragma once

#include "instruction.h"
#include <array>
#include <cstring>
#include <deque>

constexpr int WIDTH = 64;
template <class T> using Lanes = std::array<T, WIDTH>;

// Both end the process, with exit code 99.
[[noreturn]] void stop(const std::string &why);
[[noreturn]] void stop(const Wave &wave, const Instruction &instruction, const char *why);

// A block's LDS. Each word remembers who wrote and who read it since the last barrier.
struct Lds {
  struct Word {
    u32 value = ~0U;
    int written_in = -1, writer = 0, read_in = -1;
    u32 readers = 0; // a bit a wavefront
  };
  std::vector<Word> words;
  int epoch = 0; // barriers passed
};

template <class To, class From> To bits(From from) {
  To to{};
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

inline u32 reversed(u32 word) {
  u32 result = 0;
  for (int n = 0; n < 32; n++) result |= (word >> n & 1) << (31 - n);
  return result;
}

constexpr u32 SCRATCH_BUFFER = 1 << 23; // the last word of its descriptor: ADD_TID_ENABLE

struct Wave {
  alignas(64) Lanes<u32> vectors[REGISTERS - FIRST_VGPR];
  u32 scalars[FIRST_VGPR];
  bool scc, done, at_barrier;
  int next, number; // instruction; of the wavefront in its block
  const char *kernel;
  Lds *lds;
  std::vector<u32> scratch;
  // Memory instructions that no s_waitcnt has covered, and how many load into each register.
  std::deque<const Instruction *> vector_memory, other_memory;
  unsigned char awaited[REGISTERS];

  Lanes<u32> &row(int reg) { return vectors[reg - FIRST_VGPR]; }
  u64 exec() const { return scalars[EXEC] | (u64)scalars[EXEC + 1] << 32; }
  void set_exec(u64 mask) { memcpy(scalars + EXEC, &mask, sizeof mask); }

  template <class T> T read(const Operand &o, int lane = 0) {
    constexpr bool WIDE = sizeof(T) == 8;
    auto word = [&](int n) {
      return o.kind == Operand::VECTOR ? row(o.first + n)[lane] : scalars[o.first + n];
    };
    u64 value = o.integer;
    if (o.count) value = WIDE ? word(0) | (u64)word(1) << 32 : word(0) >> o.shift & o.mask;
    if (o.kind == Operand::FLOAT) value = WIDE ? bits<u64>(o.real) : bits<u32>((float)o.real);
    // A literal is a double's upper half.
    if (o.kind == Operand::HEXADECIMAL && std::is_same_v<T, double>) value <<= 32;
    return with_modifiers<T>(o, value);
  }

  // In a loop that the host's compiler vectorises.
  template <class T> [[gnu::noinline]] Lanes<T> read_lanes(const Operand &o) {
    Lanes<T> all;
    if (o.kind != Operand::VECTOR) {
      all.fill(read<T>(o));
      return all;
    }
    const Operand own = o;
    const Lanes<u32> &low = row(o.first), &high = row(o.first + (sizeof(T) == 8));
    for (int l = 0; l < WIDTH; l++)
      all[l] = with_modifiers<T>(own, sizeof(T) == 8 ? low[l] | (u64)high[l] << 32
                                                     : low[l] >> own.shift & own.mask);
    return all;
  }

  template <class T> void write_scalar(const Operand &o, T value) {
    memcpy(scalars + o.first, &value, sizeof value);
  }

  template <class T> [[gnu::noinline]] void write_lanes(const Operand &o, const Lanes<T> &values) {
    u64 active = exec();
    for (int word = 0; word < (sizeof(T) == 8 ? 2 : 1); word++) {
      Lanes<u32> &to = row(o.first + word);
      for (u64 l = 0; l < WIDTH; l++)
        to[l] = active >> l & 1 ? bits<u64>(values[l]) >> 32 * word : to[l];
    }
  }

  template <class Work> void for_active_lanes(Work work) {
    for (u64 mask = exec(); mask; mask &= mask - 1) work(__builtin_ctzll(mask));
  }

  void execute(const Instruction &instruction);
  void await(const Instruction &waitcnt);

private:
  template <class T> static T with_modifiers(const Operand &o, u64 value) {
    constexpr u64 SIGN = 1ULL << (8 * sizeof(T) - 1);
    return bits<T>((value & ~(o.absolute ? SIGN : 0)) ^ (o.negated ? SIGN : 0));
  }
  void mark_results(const Instruction &instruction, int change);
};
