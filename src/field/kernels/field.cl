// Arithmetic modulo an odd prime P that is known at compile time. R is 2^WORD_BITS.
//
// A *canonical* value is below P. A *loose* one is below 2P where P leaves a spare bit, any word for Goldilocks, and
// canonical otherwise.
// Unless a function says more, it takes and gives canonical values.
//
// From the host: WORD_BITS, MODULUS, MODULUS_INVERSE (1/P mod R), MONTGOMERY_ONE (R mod P), MONTGOMERY_R (R^2 mod P).

#if WORD_BITS == 32
typedef u32 word;
#define mul_high mul_hi32
#else
typedef u64 word;
#define mul_high mul_hi64
#endif

#define P ((word)MODULUS)
#define SPARE_BIT (MODULUS >> (WORD_BITS - 1) == 0)
#define GOLDILOCKS (MODULUS == 0xffffffff00000001ul)

#include "field/kernels/wide.cl"

// NVIDIA's assembler gives sums of two terms to the multiplier, which is the busier unit. A third term prevents that.
#if defined(__CUDACC__) && WORD_BITS == 32
__constant__ u32 opaque_zero;
#define OPAQUE_ZERO opaque_zero
#else
#define OPAQUE_ZERO 0
#endif

// A constant as Modulus::factor prepares it.
typedef struct __attribute__((aligned(2 * sizeof(word)))) {
    word value, quotient;
} Factor;

// min(x, x + y), with a sum that wraps. As PTX it stays one instruction on Hopper, where the optimiser would make two.
INLINE word min_with_sum(word x, word y) {
#if defined(HAS_PTX) && WORD_BITS == 32
    word result;
    asm("{ .reg .u32 sum; add.u32 sum, %1, %2; min.u32 %0, sum, %1; }" : "=r"(result) : "r"(x), "r"(y));
    return result;
#else
    return min(x, (word)(x + y));
#endif
}

// For any x below 2P. If x < P, then x - P wraps around to more than x.
INLINE word reduce_once(word x) { return min_with_sum(x, -P); }

INLINE word tighten(word loose) { return SPARE_BIT || GOLDILOCKS ? reduce_once(loose) : loose; }

// b may also be P itself.
INLINE word sub(word a, word b) {
    const word difference = a - b;
    return SPARE_BIT ? min_with_sum(difference, P) : a < b ? difference + P : difference;
}

INLINE word add(word a, word b) { return SPARE_BIT ? reduce_once(a + b) : sub(a, P - b); }

INLINE word add_loose(word a, word b) { return SPARE_BIT ? a + b + OPAQUE_ZERO : add(a, b); }
INLINE word sub_loose(word a, word b) { return SPARE_BIT ? a - b + P : sub(a, b); }

// (high R + low) / R, for high < P. The multiple of P that has the same low word is subtracted, so nothing carries.
INLINE word reduce_montgomery(word high, word low) {
#if GOLDILOCKS
    return reduce_goldilocks(high, low);
#else
    return sub(high, mul_high(low * MODULUS_INVERSE, P));
#endif
}

// a b / R, for any word a.
INLINE word mul_montgomery(word a, word b) {
    word high;
    const word low = mul_wide(a, b, &high);
    return reduce_montgomery(high, low);
}

// x w, for any word x. Shoup's estimate of x w / P is short by at most 1.
INLINE word mul_factor(word x, Factor w) {
    if (GOLDILOCKS) return mul_montgomery(x, w.value);
    return SPARE_BIT ? reduce_once(x * w.value - mul_high(x, w.quotient) * P)
                     : sub(mul_high(x, w.value), mul_high(x * w.quotient, P));
}

// The Factor for w, from w R.
INLINE Factor factor_from_montgomery(word scaled) {
    const word over_p = scaled * MODULUS_INVERSE;
    const Factor w = {SPARE_BIT ? reduce_montgomery(0, scaled) : scaled, SPARE_BIT ? -over_p : over_p};
    return w;
}

// The residue of any word.
INLINE word reduce(word x) {
    if (!SPARE_BIT) return reduce_once(x);
    if (P > (word)-1 / 3) return reduce_once(reduce_once(x));
    return reduce_once(x - mul_high(x, (word)-1 / P) * P);
}
