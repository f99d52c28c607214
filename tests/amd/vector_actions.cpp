// Vector arithmetic, and comparisons.
#include "wave.h"
#include <algorithm>
#include <cmath>

namespace {

// `result` is an expression in a, b and c, and in the lane l. Sources that an instruction lacks
// are zero; one that accumulates has its destination as c.
#define VECTOR_WITH(name, D, A, B, C, third, result)                                               \
  actions[name] = [](Wave &w, const Instruction &i) {                                              \
    size_t sources = i.operands.size() - 1;                                                        \
    Lanes<A> as = w.read_lanes<A>(i.operands[1]);                                                  \
    Lanes<B> bs = sources > 1 ? w.read_lanes<B>(i.operands[2]) : Lanes<B>{};                       \
    Lanes<C> cs = (third) <= sources ? w.read_lanes<C>(i.operands[third]) : Lanes<C>{};            \
    Lanes<D> ds;                                                                                   \
    for (u64 l = 0; l < WIDTH; l++) {                                                              \
      [[maybe_unused]] A a = as[l];                                                                \
      [[maybe_unused]] B b = bs[l];                                                                \
      [[maybe_unused]] C c = cs[l];                                                                \
      ds[l] = (D)(result);                                                                         \
    }                                                                                              \
    w.write_lanes(i.operands[0], ds);                                                              \
  }
#define MIXED(name, D, A, B, result) VECTOR_WITH(name, D, A, B, D, 3, result)
#define VECTOR(name, T, result) MIXED(name, T, T, T, result)
#define CONVERT(name, D, A, result) MIXED(name, D, A, A, result)
#define ACCUMULATE(name, T, result) VECTOR_WITH(name, T, T, T, T, 0U, result)

// The second operand gets each lane's carry; c is the carry that comes in.
#define CARRY(name, result)                                                                        \
  actions[name] = [](Wave &w, const Instruction &i) {                                              \
    u64 out = 0, in = i.operands.size() > 4 ? w.read<u64>(i.operands[4]) : 0;                      \
    Lanes<u32> as = w.read_lanes<u32>(i.operands[2]), bs = w.read_lanes<u32>(i.operands[3]);       \
    for (u64 l = 0; l < WIDTH; l++) {                                                              \
      u64 a = as[l], b = bs[l], c = in >> l & 1, wide = result;                                    \
      as[l] = wide;                                                                                \
      out |= (wide >> 32 & 1) << l;                                                                \
    }                                                                                              \
    w.write_lanes(i.operands[0], as);                                                              \
    w.write_scalar(i.operands[1], out & w.exec());                                                 \
  }

template <class T, class B = T, class Test> Action vector_comparison(Test test) {
  return [=](Wave &w, const Instruction &i) {
    Lanes<T> a = w.read_lanes<T>(i.operands[1]);
    Lanes<B> b = w.read_lanes<B>(i.operands[2]);
    u64 mask = 0;
    for (u64 l = 0; l < WIDTH; l++) mask |= (u64)test(a[l], b[l]) << l;
    w.write_scalar(i.operands[0], mask & w.exec());
  };
}

template <class T, class Test>
void define_comparison(Actions &actions, const std::string &name, Test test) {
  actions["v_cmp_" + name] = vector_comparison<T>(test);
  actions["s_cmp_" + name] = [=](Wave &w, const Instruction &i) {
    w.scc = test(w.read<T>(i.operands[0]), w.read<T>(i.operands[1]));
  };
  actions["s_cmpk_" + name] = [=](Wave &w, const Instruction &i) {
    i64 constant = i.operands[1].integer;
    w.scc = test(w.read<T>(i.operands[0]),
                 std::is_signed_v<T> ? (T)(int16_t)constant : (T)(u16)constant);
  };
}

#define COMPARE(name, test)                                                                        \
  define_comparison<T>(actions, name "_" + type, [](T a, T b) { return test; })

template <class T> void define_comparisons(Actions &actions, const std::string &type) {
  COMPARE("eq", a == b);
  COMPARE("lg", a < b || a > b);
  COMPARE("lt", a < b);
  COMPARE("le", a <= b);
  COMPARE("gt", a > b);
  COMPARE("ge", a >= b);
  if constexpr (std::is_integral_v<T>) {
    COMPARE("ne", a != b);
  } else {
    COMPARE("neq", !(a == b));
    COMPARE("nlt", !(a < b));
    COMPARE("nle", !(a <= b));
    COMPARE("ngt", !(a > b));
    COMPARE("nge", !(a >= b));
  }
}

i64 signed24(u32 a) { return (i32)(a << 8) >> 8; }

// Compilers ignore the carry of these two, so it gets a value that would show if they did not.
template <class Narrow> void multiply_add_wide(Wave &w, const Instruction &i) {
  Lanes<Narrow> a = w.read_lanes<Narrow>(i.operands[2]), b = w.read_lanes<Narrow>(i.operands[3]);
  Lanes<u64> c = w.read_lanes<u64>(i.operands[4]);
  for (int l = 0; l < WIDTH; l++) c[l] += (u64)a[l] * b[l];
  w.write_lanes(i.operands[0], c);
  w.write_scalar<u64>(i.operands[1], 0xdeadbeefdeadbeef);
}

void define_moves(Actions &actions) {
  VECTOR("v_mov_b32", u32, a);
  VECTOR("v_mov_b64", u64, a);
  actions["v_accvgpr_read_b32"] = actions["v_accvgpr_write_b32"] = actions["v_mov_b32"];
  VECTOR("v_pk_mov_b32", u64, (u32)(a >> 32 * i.pair[0]) | b >> 32 * i.pair[1] << 32);
  VECTOR_WITH("v_cndmask_b32", u32, u32, u32, u64, 3, c >> l & 1 ? b : a);
  actions["v_readfirstlane_b32"] = [](Wave &w, const Instruction &i) {
    w.write_scalar(i.operands[0],
                   w.read<u32>(i.operands[1], w.exec() ? __builtin_ctzll(w.exec()) : 0));
  };
  actions["v_readlane_b32"] = [](Wave &w, const Instruction &i) {
    w.write_scalar(i.operands[0], w.read<u32>(i.operands[1], w.read<i32>(i.operands[2]) & 63));
  };
  actions["v_writelane_b32"] = [](Wave &w, const Instruction &i) {
    w.row(i.operands[0].first)[w.read<u32>(i.operands[2]) & 63] = w.read<u32>(i.operands[1]);
  };
}

void define_integers(Actions &actions) {
  VECTOR("v_add_u32", u32, a + b);
  VECTOR("v_mul_hi_u32_u24", u32, (u64)(a & 0xffffff) * (b & 0xffffff) >> 32);
  VECTOR("v_mul_hi_i32_i24", u32, signed24(a) * signed24(b) >> 32);
  VECTOR("v_add3_u32", u32, a + b + c);
  VECTOR("v_sub_u32", u32, a - b);
  VECTOR("v_sub_u32_clamp", u32, a < b ? 0 : a - b);
  VECTOR("v_subrev_u32", u32, b - a);
  VECTOR("v_add_u16", u32, (u16)(a + b));
  VECTOR("v_sub_u16", u32, (u16)(a - b));
  CARRY("v_add_co_u32", a + b + c);
  CARRY("v_sub_co_u32", a - b - c);
  CARRY("v_subrev_co_u32", b - a - c);
  actions["v_addc_co_u32"] = actions["v_add_co_u32"];
  actions["v_subb_co_u32"] = actions["v_sub_co_u32"];
  actions["v_subbrev_co_u32"] = actions["v_subrev_co_u32"];
  VECTOR("v_mul_lo_u16", u32, (u16)(a * b));
  VECTOR("v_mad_legacy_u16", u32, (u16)(a * b + c));
  VECTOR("v_mul_lo_u32", u32, a * b);
  VECTOR("v_mul_hi_u32", u32, (u64)a * b >> 32);
  VECTOR("v_mul_hi_i32", i32, (i64)a * b >> 32);
  VECTOR("v_mad_u32_u24", u32, (a & 0xffffff) * (b & 0xffffff) + c);
  VECTOR("v_mad_i32_i24", u32, signed24(a) * signed24(b) + c);
  actions["v_mul_u32_u24"] = actions["v_mad_u32_u24"];
  actions["v_mul_i32_i24"] = actions["v_mad_i32_i24"];
  actions["v_mad_u64_u32"] = multiply_add_wide<u32>;
  actions["v_mad_i64_i32"] = multiply_add_wide<i32>;
  VECTOR("v_min_i32", i32, std::min(a, b));
  VECTOR("v_max_i32", i32, std::max(a, b));
  VECTOR("v_min_u32", u32, std::min(a, b));
  VECTOR("v_max_u32", u32, std::max(a, b));
}

void define_bits(Actions &actions) {
  VECTOR("v_not_b32", u32, ~a);
  VECTOR("v_bfrev_b32", u32, reversed(a));
  VECTOR("v_and_b32", u32, a & b);
  VECTOR("v_xor_b32", u32, a ^ b);
  VECTOR("v_or3_b32", u32, a | b | c);
  actions["v_or_b32"] = actions["v_or3_b32"];
  VECTOR("v_and_or_b32", u32, (a & b) | c);
  VECTOR("v_xad_u32", u32, (a ^ b) + c);
  VECTOR("v_bfe_u32", u32, a >> (b & 31) & ((1U << (c & 31)) - 1));
  VECTOR("v_bfi_b32", u32, (a & b) | (~a & c));
  VECTOR("v_lshlrev_b16", u32, (u16)(b << (a & 15)));
  VECTOR("v_lshrrev_b16", u32, (u16)b >> (a & 15));
  VECTOR("v_lshlrev_b32", u32, b << (a & 31));
  VECTOR("v_lshrrev_b32", u32, b >> (a & 31));
  VECTOR("v_ashrrev_i32", i32, b >> (a & 31));
  MIXED("v_lshlrev_b64", u64, u32, u64, b << (a & 63));
  MIXED("v_lshrrev_b64", u64, u32, u64, b >> (a & 63));
  VECTOR("v_lshl_add_u32", u32, (a << (b & 31)) + c);
  VECTOR("v_add_lshl_u32", u32, (a + b) << (c & 31));
  VECTOR("v_lshl_or_b32", u32, a << (b & 31) | c);
  MIXED("v_lshl_add_u64", u64, u64, u32, (a << (b & 7)) + c);
  VECTOR("v_mbcnt_lo_u32_b32", u32, __builtin_popcountll(a & ((1ULL << l) - 1)) + b);
  VECTOR("v_mbcnt_hi_u32_b32", u32, __builtin_popcountll((u64)a << 32 & ((1ULL << l) - 1)) + b);
}

// The hardware's reciprocals and roots are estimates, so code that does not refine them must fail.
double coarse(double x) { return std::isfinite(x) ? bits<double>(bits<u64>(x) & ~0ULL << 28) : x; }

template <class Integer> Integer saturated(double x) {
  typedef std::numeric_limits<Integer> Limits;
  return std::isnan(x) ? 0 : (Integer)std::clamp<double>(x, Limits::min(), Limits::max());
}

bool is_of_class(double a, u32 classes) {
  if (std::isnan(a)) return classes >> (bits<u64>(a) >> 51 & 1) & 1;
  int size = std::isinf(a) ? 3 : std::isnormal(a) ? 2 : a != 0;
  return classes >> (std::signbit(a) ? 5 - size : 6 + size) & 1;
}

void define_doubles(Actions &actions) {
  VECTOR("v_add_f64", double, a + b);
  VECTOR("v_mul_f64", double, a *b);
  VECTOR("v_fma_f64", double, fma(a, b, c));
  ACCUMULATE("v_fmac_f64", double, fma(a, b, c));
  VECTOR("v_min_f64", double, fmin(a, b));
  VECTOR("v_max_f64", double, fmax(a, b));
  MIXED("v_ldexp_f64", double, double, i32, ldexp(a, b));
  VECTOR("v_rcp_f64", double, coarse(1 / a));
  VECTOR("v_rsq_f64", double, coarse(1 / sqrt(a)));
  VECTOR("v_rndne_f64", double, nearbyint(a));
  VECTOR("v_fract_f64", double, fmin(a - floor(a), nextafter(1.0, 0.0)));
  CONVERT("v_cvt_f64_i32", double, i32, a);
  CONVERT("v_cvt_f64_u32", double, u32, a);
  CONVERT("v_cvt_i32_f64", i32, double, saturated<i32>(a));
  actions["v_cmp_class_f64"] = vector_comparison<double, u32>(is_of_class);
  // Division, without the rescaling that only extreme exponents need.
  actions["v_div_scale_f64"] = [](Wave &w, const Instruction &i) {
    w.write_lanes(i.operands[0], w.read_lanes<double>(i.operands[2]));
    w.write_scalar<u64>(i.operands[1], 0);
  };
  actions["v_div_fmas_f64"] = actions["v_fma_f64"];
  VECTOR("v_div_fixup_f64", double,
         std::isnormal(b) && std::isnormal(c) && std::isnormal(c / b) ? copysign(a, c / b) : c / b);
}

// Compilers divide integers with these.
void define_floats(Actions &actions) {
  CONVERT("v_cvt_f32_u32", float, u32, a);
  CONVERT("v_cvt_f32_ubyte0", float, u32, a & 255);
  CONVERT("v_cvt_u32_f32", u32, float, saturated<u32>(a));
  VECTOR("v_rcp_f32", float, 1 / a);
  actions["v_rcp_iflag_f32"] = actions["v_rcp_f32"];
  VECTOR("v_trunc_f32", float, truncf(a));
  VECTOR("v_mul_f32", float, a *b);
  ACCUMULATE("v_mac_f32", float, a *b + c);
  ACCUMULATE("v_fmac_f32", float, fmaf(a, b, c));
  VECTOR("v_madmk_f32", float, a *b + c);
  VECTOR("v_fmamk_f32", float, fmaf(a, b, c));
}

} // namespace

void define_vector_actions(Actions &actions) {
  define_comparisons<u16>(actions, "u16");
  define_comparisons<u32>(actions, "u32");
  define_comparisons<i32>(actions, "i32");
  define_comparisons<u64>(actions, "u64");
  define_comparisons<i64>(actions, "i64");
  define_comparisons<double>(actions, "f64");
  define_moves(actions);
  define_integers(actions);
  define_bits(actions);
  define_doubles(actions);
  define_floats(actions);
}
