// Goldilocks on SIMD lanes, from products of 32-bit halves. With f = 2^32, p = f^2 - f + 1, so 1/f = 1 - f and adding p
// is subtracting f - 1. All results are canonical. Highway includes this once for each instruction set.
#if defined(RINGMILL_FIELD_GOLDILOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RINGMILL_FIELD_GOLDILOCKS_INL
#undef RINGMILL_FIELD_GOLDILOCKS_INL
#else
#define RINGMILL_FIELD_GOLDILOCKS_INL
#endif

#include "field/lanes-inl.hpp"
#include "field/modulus.hpp"

HWY_BEFORE_NAMESPACE();
namespace ringmill::HWY_NAMESPACE {
namespace goldilocks {

/// GCC would regroup the sums around a value that passes through this, into more instructions.
HWY_INLINE V64 settled(V64 x) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
    asm("" : "+v"(x.raw));
#endif
    return x;
}

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4

// These compare only signed lanes, so an operand is *biased* by 2^63 first. The compiler cancels two biases in a row.
HWY_INLINE V64 biased(V64 x) { return hn::Xor(x, splat<u64>(pow2(63))); }

/// x, plus p if a < b. Those two are biased.
HWY_INLINE V64 plus_p_if_less(V64 x, V64 a, V64 b) {
    const Tag<i64> signed_lanes;
    const auto is_less =
        hn::VecFromMask(signed_lanes, hn::Lt(hn::BitCast(signed_lanes, a), hn::BitCast(signed_lanes, b)));
    return settled(hn::Sub(x, hn::ShiftRight<32>(hn::BitCast(Tag<u64>(), is_less))));
}

#else

HWY_INLINE V64 biased(V64 x) { return x; }
HWY_INLINE V64 plus_p_if_less(V64 x, V64 a, V64 b) {
    return hn::IfThenElse(hn::Lt(a, b), hn::Add(x, splat<u64>(goldilocks_prime)), x);
}

#endif

/// a - b from biased operands. b may also be p.
HWY_INLINE V64 difference(V64 a, V64 b) { return plus_p_if_less(settled(hn::Sub(a, b)), a, b); }

/// The same for a biased a and a plain b. The result is biased.
HWY_INLINE V64 biased_difference(V64 a, V64 b) {
    const V64 wrapped = settled(hn::Sub(a, b));
    return plus_p_if_less(wrapped, a, wrapped);
}

HWY_INLINE V64 sub(V64 a, V64 b) { return difference(biased(a), biased(b)); }
HWY_INLINE V64 add(V64 a, V64 b) {
    return difference(biased(a), settled(hn::Sub(splat<u64>(goldilocks_prime), biased(b))));
}

#if HWY_TARGET != HWY_SCALAR

/// The high halves, in the places of the low ones, which is all that `mul_low_halves` reads. A shuffle leaves the
/// shifter free.
HWY_INLINE V64 high_as_low(V64 x) { return hn::BitCast(Tag<u64>(), hn::DupOdd(halves(x))); }
HWY_INLINE V64 low_half(V64 x) { return hn::And(x, splat<u64>(0xffffffff)); }
HWY_INLINE V64 low_half_times_f_less_one(V64 x) { return mul_low_halves(x, splat<u64>(0xffffffff)); }

/// a b / f^2, for any word a. If the product's low word has the halves l0 and l1, and s = l0 + l1, then the multiple of
/// p with that low word has the high word l0 + (s mod f)(f - 1) - floor(s / f).
HWY_INLINE V64 mul_montgomery(V64 a, V64 b) {
    const V64 a_high = high_as_low(a);
    const V64 b_high = high_as_low(b);
    const V64 lowest = mul_low_halves(a, b);
    const V64 first = hn::Add(mul_low_halves(a_high, b), hn::ShiftRight<32>(lowest));
    const V64 second = hn::Add(mul_low_halves(a, b_high), low_half(first));
    const V64 high =
        hn::Add(hn::Add(mul_low_halves(a_high, b_high), hn::ShiftRight<32>(first)), hn::ShiftRight<32>(second));
    const V64 s = hn::Add(low_half(lowest), low_half(second));
    return biased(biased_difference(
        biased(high), hn::Add(low_half_times_f_less_one(s), hn::Sub(low_half(lowest), hn::ShiftRight<32>(s)))));
}

/// -x w, for any word x = x0 + x1 f. The sum x0 (w f) + x1 (w f^2) is t + (u + v) f with t < f and u, v < p. Over -f,
/// that is t (f - 1) - u - v.
HWY_INLINE V64 minus_product(V64 x, V64 w_times_f, V64 w_times_f_squared) {
    const V64 x_high = high_as_low(x);
    const V64 lowest = mul_low_halves(x, w_times_f);
    const V64 t = hn::Add(mul_low_halves(x_high, w_times_f_squared), low_half(lowest));
    const V64 u = hn::Add(mul_low_halves(x, high_as_low(w_times_f)), hn::ShiftRight<32>(lowest));
    const V64 v = hn::Add(mul_low_halves(x_high, high_as_low(w_times_f_squared)), hn::ShiftRight<32>(t));
    return biased(biased_difference(biased_difference(biased(low_half_times_f_less_one(t)), settled(u)), settled(v)));
}

#else

HWY_INLINE V64 mul_montgomery(V64 a, V64 b) {
    const u128 product = u128{hn::GetLane(a)} * hn::GetLane(b);
    const u64 multiple = static_cast<u64>(product) * (pow2(32) + 1);
    return sub(splat<u64>(product >> 64), splat<u64>(u128{multiple} * goldilocks_prime >> 64));
}

HWY_INLINE V64 minus_product(V64 x, V64 /*w_times_f*/, V64 w_times_f_squared) {
    return sub(splat<u64>(0), mul_montgomery(x, w_times_f_squared));
}

#endif

}  // namespace goldilocks
}  // namespace ringmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
