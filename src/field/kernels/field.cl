// Arithmetic modulo an odd prime P that is known at compile time. R is 2^WORD_BITS.
//
// A *canonical* value is below P. A *loose* one, as lazy reduction leaves it, is below 2P. That is any word unless P
// leaves a spare bit. Unless a function says more, it takes and gives canonical values.
//
// From the host: WORD_BITS, SPARE_BITS, MODULUS, MODULUS_INVERSE (1/P mod R), MONTGOMERY_ONE (R mod P) and
// MONTGOMERY_R2 (R^2 mod P). With several primes those are of the first, and MODULI, MODULI_MULTIPLES and
// MODULI_INVERSES list them all.

#if WORD_BITS == 32
typedef u32 word;
#define mul_high mul_hi32
#else
typedef u64 word;
#define mul_high mul_hi64
#endif

// A constant as Modulus::factor prepares it.
typedef struct __attribute__((aligned(2 * sizeof(word)))) {
    word value, companion;
} Factor;

// A kernel can also work modulo several primes, in two ways:
//
//   PRIME_IS_LISTED   The primes are arguments, and may be much smaller than SPARE_BITS says. The host gives every
//                     function the parameter `prime`: see pass_prime_along.
//   PRIME_INDEX       The primes are constants of one length, and this is an expression for the calling thread's.
#ifdef PRIME_IS_LISTED
typedef struct {
    word value, inverse;
    word negated;                // If NVRTC sees that this is -P, it takes many minutes over a round of 32 points.
    GLOBAL const Factor* roots;  // The powers of a root of unity, from 1.
} ListedPrime;
#define P (prime->value)
#define MINUS_P (prime->negated)
#define TIMES_P(k) ((word)(k)*P)
#define P_INVERSE (prime->inverse)
#elif defined(PRIME_INDEX)
CONSTANT word moduli[] = {MODULI};
CONSTANT word moduli_inverses[] = {MODULI_INVERSES};
// NVIDIA's assembler does worse if it sees how a multiple of P comes from P.
CONSTANT word moduli_multiples[][7] = {MODULI_MULTIPLES};  // By -1, -2, -4, -8, 2, 4 and 8.
#define P moduli[PRIME_INDEX]
#define MINUS_P moduli_multiples[PRIME_INDEX][0]
#define TIMES_P(k) moduli_multiples[PRIME_INDEX][(k) < 0 ? 1 - (k) / 4 : 4 + (k) / 4]
#define P_INVERSE moduli_inverses[PRIME_INDEX]
#else
#define PRIME_INDEX 0
#define P ((word)MODULUS)
#define MINUS_P (-P)
#define TIMES_P(k) ((word)(k)*P)  // For k = 2, 4 or 8, of either sign.
#define P_INVERSE MODULUS_INVERSE
#endif
#define SPARE_BIT (SPARE_BITS > 0)
#define GOLDILOCKS (MODULUS == 0xffffffff00000001ul)

#include "field/kernels/wide.cl"

// NVIDIA's assembler gives sums of two terms to the multiplier, which is the busier unit. A third term prevents that.
#if defined(__CUDACC__) && WORD_BITS == 32
__constant__ u32 opaque_zero;
#define OPAQUE_ZERO opaque_zero
#else
#define OPAQUE_ZERO 0
#endif

// min(x, x + y), with a sum that wraps. As PTX it stays one instruction on Hopper, where the optimiser would make two.
INLINE word min_with_sum(word x, word y) {
#if defined(HAS_PTX) && WORD_BITS == 32
    word result;
    asm("{ .reg .u32 sum; add.u32 sum, %1, %2; min.u32 %0, sum, %1; }" : "=r"(result) : "r"(x), "r"(y));
    return result;
#else
    const word sum = x + y;
    return sum < x ? sum : x;
#endif
}

// For any x below 2P. If x < P, then x - P wraps around to more than x.
INLINE word reduce_once(word x) { return min_with_sum(x, MINUS_P); }

// a + b, less P if that carries, and a - b, plus P if that borrows. In this form NVIDIA's assembler makes each two
// instructions, of which the second is conditional.
#if defined(HAS_PTX) && WORD_BITS == 32
INLINE word add_wrapping(word a, word b) {
    asm("{ .reg .pred carried; .reg .u32 carry; add.cc.u32 %0, %0, %1; addc.u32 carry, 0, 0;"
        "setp.ne.u32 carried, carry, 0; @carried add.u32 %0, %0, %2; }"
        : "+&r"(a)
        : "r"(b), "r"(MINUS_P));
    return a;
}

// As a + ~b + 1. The assembler would fold a plain subtraction into the product before it, at a loss.
INLINE word sub_wrapping(word a, word b) {
    asm("{ .reg .pred borrowed; .reg .u32 carry, inverted; not.b32 inverted, %1; add.cc.u32 carry, 0xffffffff, 1;"
        "addc.cc.u32 %0, %0, inverted; addc.u32 carry, 0, 0;"
        "setp.eq.u32 borrowed, carry, 0; @borrowed add.u32 %0, %0, %2; }"
        : "+&r"(a)
        : "r"(b), "r"(P));
    return a;
}
#else
INLINE word add_wrapping(word a, word b) { return (word)(a + b) < b ? a + b - P : a + b; }
INLINE word sub_wrapping(word a, word b) { return a < b ? a - b + P : a - b; }
#endif

// b may also be P itself.
INLINE word sub(word a, word b) { return SPARE_BIT ? min_with_sum(a - b, P) : sub_wrapping(a, b); }

INLINE word add(word a, word b) { return SPARE_BIT ? reduce_once(a + b) : sub(a, P - b); }

// These give loose values. Without a spare bit, a may be loose too.
INLINE word add_loose(word a, word b) { return SPARE_BIT ? a + b + OPAQUE_ZERO : add_wrapping(a, b); }
INLINE word sub_loose(word a, word b) { return SPARE_BIT ? a - b + P : sub_wrapping(a, b); }

// (high R + low) / R, for high < P. The multiple of P that has the same low word is subtracted, so nothing carries.
INLINE word reduce_montgomery(word high, word low) {
#if GOLDILOCKS
    return reduce_goldilocks(high, low);
#else
    return sub(high, mul_high(low * P_INVERSE, P));
#endif
}

// a b / R, for any word a.
INLINE word mul_montgomery(word a, word b) {
    word high;
    const word low = mul_wide(a, b, &high);
    return reduce_montgomery(high, low);
}

// x w as a loose value, for any word x and a prime with a spare bit. Shoup's estimate of x w / P is short by at most 1.
INLINE word mul_loose(word x, Factor w) { return x * w.value + mul_high(x, w.companion) * MINUS_P; }

// x w, for any word x.
INLINE word mul_factor(word x, Factor w) {
    if (GOLDILOCKS) return mul_montgomery(x, w.value);
    return SPARE_BIT ? reduce_once(mul_loose(x, w)) : sub(mul_high(x, w.value), mul_high(x * w.companion, P));
}

// The Factor for w, from w R.
INLINE Factor factor_from_montgomery(word scaled) {
    const word over_p = scaled * P_INVERSE;
    const Factor w = {SPARE_BIT ? reduce_montgomery(0, scaled) : scaled, SPARE_BIT ? -over_p : over_p};
    return w;
}

// The residue of any word.
INLINE word reduce(word x) {
#ifdef PRIME_IS_LISTED
    return mul_factor(x, prime->roots[0]);
#else
    if (!SPARE_BIT) return reduce_once(x);
    if (P > (word)-1 / 3) return reduce_once(reduce_once(x));
    return reduce_once(x - mul_high(x, (word)-1 / P) * P);
#endif
}

INLINE word tighten(word loose) { return SPARE_BIT ? reduce_once(loose) : reduce(loose); }
