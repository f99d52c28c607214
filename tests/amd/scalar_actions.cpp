// Scalar arithmetic and control.
#include "wave.h"
#include <algorithm>

namespace {

// `result` is an expression in a and b; `flag`, in those and the result d, is the new SCC.
#define SCALAR(name, A, B, result, flag)                                                           \
  actions[name] = [](Wave &w, const Instruction &i) {                                              \
    [[maybe_unused]] A a = w.read<A>(i.operands[1]);                                               \
    [[maybe_unused]] B b = w.read<B>(i.operands.back());                                           \
    A d = result;                                                                                  \
    w.scc = flag;                                                                                  \
    w.write_scalar(i.operands[0], d);                                                              \
  }
#define WORDS(name, result, flag) SCALAR(name, u32, u32, result, flag)
#define OLD w.scalars[i.operands[0].first]

#define LOGIC(name, result)                                                                        \
  WORDS(name "_b32", result, d != 0);                                                              \
  SCALAR(name "_b64", u64, u64, result, d != 0);                                                   \
  actions[name "_saveexec_b64"] = [](Wave &w, const Instruction &i) {                              \
    u64 a = w.read<u64>(i.operands[1]), b = w.exec();                                              \
    w.write_scalar(i.operands[0], b);                                                              \
    w.set_exec(result);                                                                            \
    w.scc = w.exec() != 0;                                                                         \
  }

#define BRANCH(name, condition)                                                                    \
  actions[name] = [](Wave &w, const Instruction &i) {                                              \
    if (condition) w.next = i.target;                                                              \
  }

void define_arithmetic(Actions &actions) {
  WORDS("s_add_u32", a + b, d < a);
  WORDS("s_add_i32", a + b, (~(a ^ b) & (a ^ d)) >> 31);
  WORDS("s_addk_i32", OLD + (int16_t)a, (~(OLD ^ (int16_t)a) & (OLD ^ d)) >> 31);
  WORDS("s_sub_u32", a - b, b > a);
  WORDS("s_sub_i32", a - b, ((a ^ b) & (a ^ d)) >> 31);
  WORDS("s_addc_u32", a + b + w.scc, ((u64)a + b + w.scc) >> 32);
  WORDS("s_subb_u32", a - b - w.scc, (u64)b + w.scc > a);
  WORDS("s_lshl1_add_u32", (a << 1) + b, (((u64)a << 1) + b) >> 32);
  WORDS("s_lshl2_add_u32", (a << 2) + b, (((u64)a << 2) + b) >> 32);
  WORDS("s_lshl3_add_u32", (a << 3) + b, (((u64)a << 3) + b) >> 32);
  WORDS("s_mul_i32", a * b, w.scc);
  WORDS("s_mulk_i32", OLD * (int16_t)a, w.scc);
  WORDS("s_mul_hi_u32", (u64)a * b >> 32, w.scc);
  SCALAR("s_mul_hi_i32", i32, i32, (i64)a * b >> 32, w.scc);
  SCALAR("s_min_i32", i32, i32, std::min(a, b), a < b);
  SCALAR("s_max_i32", i32, i32, std::max(a, b), a > b);
  WORDS("s_min_u32", std::min(a, b), a < b);
  WORDS("s_max_u32", std::max(a, b), a > b);
  WORDS("s_abs_i32", (i32)a < 0 ? -a : a, d != 0);
}

i64 sign_extended(i64 value, u32 width) {
  if (width >= 64) return value;
  return width == 0 ? 0 : (i64)((u64)value << (64 - width)) >> (64 - width);
}

void define_bits(Actions &actions) {
  LOGIC("s_and", a & b);
  LOGIC("s_or", a | b);
  LOGIC("s_xor", a ^ b);
  LOGIC("s_andn2", a & ~b);
  LOGIC("s_orn2", a | ~b);
  WORDS("s_not_b32", ~a, d != 0);
  SCALAR("s_not_b64", u64, u64, ~a, d != 0);
  WORDS("s_lshl_b32", a << (b & 31), d != 0);
  WORDS("s_lshr_b32", a >> (b & 31), d != 0);
  SCALAR("s_ashr_i32", i32, u32, a >> (b & 31), d != 0);
  SCALAR("s_lshl_b64", u64, u32, a << (b & 63), d != 0);
  SCALAR("s_lshr_b64", u64, u32, a >> (b & 63), d != 0);
  SCALAR("s_ashr_i64", i64, u32, a >> (b & 63), d != 0);
  WORDS("s_bfe_u32", a >> (b & 31) & ((1ULL << (b >> 16 & 63)) - 1), d != 0);
  SCALAR("s_bfe_i64", i64, u32, sign_extended(a >> (b & 63), b >> 16 & 127), d != 0);
  SCALAR("s_bfe_i32", i32, u32, sign_extended(a >> (b & 31), b >> 16 & 63), d != 0);
  WORDS("s_brev_b32", reversed(a), w.scc);
  SCALAR("s_ff1_i32_b64", i32, u64, __builtin_ffsll((i64)b) - 1, w.scc);
  WORDS("s_mov_b32", a, w.scc);
  WORDS("s_movk_i32", (int16_t)a, w.scc);
  SCALAR("s_mov_b64", u64, u64, a, w.scc);
  WORDS("s_cselect_b32", w.scc ? a : b, w.scc);
  SCALAR("s_cselect_b64", u64, u64, w.scc ? a : b, w.scc);
  for (u32 bit : {0, 1})
    actions["s_bitcmp" + std::to_string(bit) + "_b32"] = [=](Wave &w, const Instruction &i) {
      w.scc = (w.read<u32>(i.operands[0]) >> (w.read<u32>(i.operands[1]) & 31) & 1) == bit;
    };
}

void define_control(Actions &actions) {
  BRANCH("s_branch", true);
  BRANCH("s_cbranch_scc0", !w.scc);
  BRANCH("s_cbranch_scc1", w.scc);
  BRANCH("s_cbranch_execz", !w.exec());
  BRANCH("s_cbranch_execnz", w.exec());
  BRANCH("s_cbranch_vccz", !(w.scalars[VCC] | w.scalars[VCC + 1]));
  BRANCH("s_cbranch_vccnz", w.scalars[VCC] | w.scalars[VCC + 1]);
  actions["s_nop"] = [](Wave &, const Instruction &) {};
  actions["s_endpgm"] = [](Wave &w, const Instruction &) { w.done = true; };
  actions["s_waitcnt"] = [](Wave &w, const Instruction &i) { w.await(i); };
  actions["s_barrier"] = [](Wave &w, const Instruction &i) {
    for (const Instruction *pending : w.other_memory)
      if (!pending->loads) stop(w, i, "a write to LDS is not awaited at a barrier");
    w.at_barrier = true;
  };
}

} // namespace

void define_scalar_actions(Actions &actions) {
  define_arithmetic(actions);
  define_bits(actions);
  define_control(actions);
}
