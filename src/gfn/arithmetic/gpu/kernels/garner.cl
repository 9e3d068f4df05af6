// Garner's method: a coefficient from its canonical residues, as low + M top. See ../plan.hpp.
//
// From the host: PRIMES, and with R = 2^32: GARNER_1, which is R/p0 modulo p1; and for three primes GARNER_2_0 and
// GARNER_2_1, which are R/(p0 p1) and -R/p1 modulo p2. With three primes they are at most half their prime in size.
#include "field/kernels/field.cl"
#include "gfn/arithmetic/gpu/kernels/radix.cl"

#if PRIMES == 2

INLINE i64 garner(PRIVATE const word* residues, PRIVATE i32* top) {
    const word p = moduli[1];
    const word difference = residues[1] - residues[0] + (residues[1] < residues[0] ? p : 0);
    const word high = mul_high(difference, GARNER_1);
    const word excess = mul_high(difference * (GARNER_1 * moduli_inverses[1]), p);
    const word canonical = high - excess + (high < excess ? p : 0);
    *top = canonical - (canonical > p / 2 ? p : 0);
    return residues[0];
}

#else

// t / R modulo a prime p, at most p/2 + |t|/R in size.
INLINE i32 reduce_signed(i64 t, int prime) {
    const i32 multiple = (u32)t * moduli_inverses[prime];
    return add_signed_product(t, multiple, moduli_multiples[prime][0]) >> 32;
}

// The middle digit is at most 3/4 p1 in size, and so the top one at most 15/16 p2. The true top one is below p2/16, and
// nothing else of its class is that small.
INLINE i64 garner(PRIVATE const word* residues, PRIVATE i32* top) {
    const i32 middle = reduce_signed(add_signed_product(0, residues[1] - residues[0], GARNER_1), 1);
    const i64 scaled_top = add_signed_product(0, residues[2] - residues[0], GARNER_2_0);
    *top = reduce_signed(add_signed_product(scaled_top, middle, GARNER_2_1), 2);
    return add_signed_product(residues[0], middle, moduli[0]);
}

#endif
