// What passes between the threads of a kernel: shuffles in wavefronts of 64, and atomics. Only one
// thread runs at a time, so an atomic is a plain update.
#pragma once

#include <cstdint>
#include <cstring>
#include <source_location>
#include <type_traits>
#include <utility>

constexpr int warpSize = 64;

int own_lane();

// Waits for the lanes that come to the same line, and gives the value of one of them.
uint64_t exchange_in_wavefront(uint64_t value, int from, unsigned line);

// `place` maps a lane's place in its group of `width` to that of its source.
template <class Value, class Place>
Value shuffle(Value value, int width, std::source_location where, Place place) {
  static_assert(sizeof value <= sizeof(uint64_t));
  int own = own_lane() % width, source = place(own);
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  bits = exchange_in_wavefront(
      bits, own_lane() + (source >= 0 && source < width ? source - own : 0), where.line());
  memcpy(&value, &bits, sizeof value);
  return value;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define DEFINE_SHUFFLE(name, source)                                                               \
  template <class Value>                                                                           \
  Value name(Value value, int n, int width = warpSize,                                             \
             std::source_location where = std::source_location::current()) {                       \
    return shuffle(value, width, where, [&]([[maybe_unused]] int own) { return source; });         \
  }
DEFINE_SHUFFLE(__shfl, n &(width - 1))
DEFINE_SHUFFLE(__shfl_up, own - n)
DEFINE_SHUFFLE(__shfl_down, own + n)
DEFINE_SHUFFLE(__shfl_xor, own ^ n)
#undef DEFINE_SHUFFLE

#define DEFINE_ATOMIC(name, result)                                                                \
  template <class Value> Value name(Value *to, std::type_identity_t<Value> value) {                \
    return std::exchange(*to, result);                                                             \
  }
DEFINE_ATOMIC(atomicAdd, *to + value)
DEFINE_ATOMIC(unsafeAtomicAdd, *to + value)
DEFINE_ATOMIC(atomicSub, *to - value)
DEFINE_ATOMIC(atomicMin, value < *to ? value : *to)
DEFINE_ATOMIC(atomicMax, value > *to ? value : *to)
DEFINE_ATOMIC(atomicAnd, *to &value)
DEFINE_ATOMIC(atomicOr, *to | value)
DEFINE_ATOMIC(atomicXor, *to ^ value)
DEFINE_ATOMIC(atomicExch, value)
#undef DEFINE_ATOMIC

template <class Value>
Value atomicCAS(Value *to, std::type_identity_t<Value> expected,
                std::type_identity_t<Value> value) {
  return std::exchange(*to, *to == expected ? value : *to);
}

inline void __threadfence() {}
inline void __threadfence_block() {}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
