// Loads and stores, with their checks.
#include "memory.h"
#include "wave.h"
#include <algorithm>

namespace {

void *checked(Wave &w, const Instruction &i, u64 address, size_t bytes) {
  if (!is_allocated(address, bytes)) stop(w, i, "a global access is out of bounds");
  return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

// The address is a vector of 64 bits, or a scalar base (the last operand) and a vector of 32.
void *global_bytes(Wave &w, const Instruction &i, int lane, size_t bytes) {
  const Operand &vector = i.operands[i.loads], &base = i.operands.back();
  u64 address =
      base.count ? w.read<u64>(base) + w.read<u32>(vector, lane) : w.read<u64>(vector, lane);
  return checked(w, i, address + i.offset, bytes);
}

u32 &scratch_word(Wave &w, const Instruction &i, u32 address, int lane) {
  size_t index = (size_t)address / 4 * WIDTH + lane;
  if (index >= w.scratch.size()) stop(w, i, "a scratch access is out of bounds");
  return w.scratch[index];
}

// Two wavefronts race if they touch a word between the same barriers, and one of them writes.
u32 &lds_word(Wave &w, const Instruction &i, u32 address) {
  Lds &lds = *w.lds;
  if (address % 4 || address / 4 >= lds.words.size())
    stop(w, i, "an LDS access is misaligned or out of bounds");
  Lds::Word &word = lds.words[address / 4];
  u32 self = 1U << w.number, readers = word.read_in == lds.epoch ? word.readers : 0;
  if ((word.written_in == lds.epoch && word.writer != w.number) || (!i.loads && readers & ~self))
    stop(w, i, "two wavefronts race in LDS");
  if (i.loads) {
    word.read_in = lds.epoch;
    word.readers = readers | self;
  } else {
    word.written_in = lds.epoch;
    word.writer = w.number;
  }
  return word.value;
}

// Moves the data of a load or a store. place(lane, n) gives the memory of its word n; a load's
// address is taken before any of its registers change.
template <class Place>
void transfer(Wave &w, const Instruction &i, int data, int words, Place place) {
  w.for_active_lanes([&](int lane) {
    u32 *memory[4];
    for (int n = 0; n < words; n++) memory[n] = &place(lane, n);
    for (int n = 0; n < words; n++) {
      // A paired store has two operands of data.
      int count = i.operands[data].count;
      u32 &reg = w.row(i.operands[data + n / count].first + n % count)[lane];
      if (i.loads)
        reg = *memory[n];
      else
        *memory[n] = reg;
    }
  });
}

void define_global(Actions &actions, const std::string &size, int words) {
  actions["global_load_" + size] =
      actions["global_store_" + size] = [=](Wave &w, const Instruction &i) {
        u32 *first = nullptr;
        transfer(w, i, !i.loads, words, [&](int lane, int n) -> u32 & {
          if (n == 0) first = (u32 *)global_bytes(w, i, lane, 4L * words);
          return first[n];
        });
      };
}

// Older chips reach scratch as a buffer, whose scalar offset counts all lanes' bytes.
void define_scratch(Actions &actions, const std::string &size, int words) {
  actions["scratch_load_" + size] =
      actions["scratch_store_" + size] = [=](Wave &w, const Instruction &i) {
        transfer(w, i, !i.loads, words, [&](int lane, int n) -> u32 & {
          u32 address = w.read<u32>(i.operands[i.loads], lane) + w.read<u32>(i.operands[2]);
          return scratch_word(w, i, address + i.offset + 4 * n, lane);
        });
      };
  actions["buffer_load_" + size] =
      actions["buffer_store_" + size] = [=](Wave &w, const Instruction &i) {
        if (w.scalars[i.operands[2].first + 3] != SCRATCH_BUFFER)
          stop(w, i, "unknown kind of buffer");
        transfer(w, i, 0, words, [&](int lane, int n) -> u32 & {
          u32 address = w.read<u32>(i.operands[1], lane) + w.read<u32>(i.operands[3]) / WIDTH;
          return scratch_word(w, i, address + i.offset + 4 * n, lane);
        });
      };
}

// A paired access has two offsets, each in units of `stride` times its size.
void define_lds(Actions &actions, const std::string &form, int words, int stride) {
  actions["ds_read" + form] = actions["ds_write" + form] = [=](Wave &w, const Instruction &i) {
    transfer(w, i, !i.loads, stride ? 2 * words : words, [&](int lane, int n) -> u32 & {
      u32 first = w.read<u32>(i.operands[i.loads], lane) + i.offset +
                  4 * words * stride * i.pair[n / words];
      if (first % (4 * words)) stop(w, i, "an LDS access is misaligned or out of bounds");
      return lds_word(w, i, first + 4 * (n % words));
    });
  };
}

template <class Narrow> void load_narrow(Wave &w, const Instruction &i) {
  w.for_active_lanes([&](int lane) {
    w.row(i.operands[0].first)[lane] = *(Narrow *)global_bytes(w, i, lane, sizeof(Narrow));
  });
}

void load_scalars(Wave &w, const Instruction &i) {
  const Operand &offset = i.operands[2];
  u64 address =
      w.read<u64>(i.operands[1]) + (offset.count ? w.read<u32>(offset) : offset.integer) + i.offset;
  size_t bytes = 4L * i.operands[0].count;
  memcpy(w.scalars + i.operands[0].first, checked(w, i, address & ~3ULL, bytes), bytes);
}

// update(old, value, second value) gives what memory then holds.
template <class Value, class Update>
void define_atomic(Actions &actions, const char *name, Update update) {
  actions[std::string("global_atomic_") + name] = [=](Wave &w, const Instruction &i) {
    Operand data = i.operands[1 + i.loads], second = data;
    second.first += data.count / 2;
    w.for_active_lanes([&](int lane) {
      auto *place = (Value *)global_bytes(w, i, lane, sizeof(Value)), old = *place;
      bool has_second = 4L * data.count > (long)sizeof(Value);
      *place =
          update(old, w.read<Value>(data, lane), has_second ? w.read<Value>(second, lane) : old);
      for (size_t n = 0; i.loads && n < sizeof old / 4; n++)
        w.row(i.operands[0].first + (int)n)[lane] = bits<u64>(old) >> 32 * n;
    });
  };
}

void define_atomics(Actions &actions) {
  auto add = [](auto old, auto value, auto) { return old + value; };
  auto most = [](auto old, auto value, auto) { return std::max(old, value); };
  auto swap_if = [](auto old, auto value, auto expected) { return old == expected ? value : old; };
  define_atomic<u32>(actions, "add", add);
  define_atomic<u64>(actions, "add_x2", add);
  define_atomic<double>(actions, "add_f64", add);
  define_atomic<u32>(actions, "umax", most);
  define_atomic<u64>(actions, "umax_x2", most);
  define_atomic<u32>(actions, "cmpswap", swap_if);
  define_atomic<u64>(actions, "cmpswap_x2", swap_if);
}

// A shuffle. A lane that is not active gives 0.
void permute(Wave &w, const Instruction &i) {
  Lanes<u32> places = w.read_lanes<u32>(i.operands[1]), values = w.read_lanes<u32>(i.operands[2]);
  w.for_active_lanes([&](int lane) {
    u32 source = (places[lane] + i.offset) / 4 % WIDTH;
    w.row(i.operands[0].first)[lane] = w.exec() >> source & 1 ? values[source] : 0;
  });
}

} // namespace

void define_memory_actions(Actions &actions) {
  for (int words : {1, 2, 3, 4, 8, 16}) {
    std::string size = words > 1 ? "dwordx" + std::to_string(words) : "dword";
    actions["s_load_" + size] = load_scalars;
    if (words > 4) continue;
    define_global(actions, size, words);
    define_scratch(actions, size, words);
  }
  for (int words : {1, 2, 4}) {
    std::string size = "_b" + std::to_string(32 * words);
    define_lds(actions, size, words, 0);
    if (words > 2) continue;
    define_lds(actions, "2" + size, words, 1);
    define_lds(actions, "2st64" + size, words, 64);
  }
  actions["global_load_ubyte"] = load_narrow<uint8_t>;
  actions["global_load_ushort"] = load_narrow<u16>;
  actions["ds_bpermute_b32"] = permute;
  define_atomics(actions);
}
