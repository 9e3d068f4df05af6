// Poseidon2's arithmetic for a 31-bit prime on any GPU. Values are canonical and in Montgomery form. permutation.cl
// says what each function must do.
//
// The S-box uses signed Montgomery products, which need no correction between two of them.
#define WORKING_ONE MONTGOMERY_ONE
#define TAKES_ANY_WORD 0
#define HEADROOM_BITS 0
#define AS_WORD(c) (word)((u64)(c)*MONTGOMERY_ONE % P),
#define AS_SBOX_ADDEND(c) (word)((u64)(c)*MONTGOMERY_R2 % P),
#define AS_LAZY AS_WORD

typedef word lazy;
typedef u64 SboxAddend;  // It is loaded as the pair of registers that a wide product adds.

INLINE lazy lift(word x) { return x; }
INLINE word settle(lazy x) { return x; }
INLINE lazy refresh(lazy x) { return x; }
INLINE lazy plus(lazy a, lazy b) { return reduce_once(add_loose(a, b)); }
INLINE lazy minus(lazy a, lazy b) { return sub(a, b); }
INLINE lazy twice_plus(lazy a, lazy b) { return plus(plus(a, a), b); }
INLINE lazy four_times_plus(lazy a, lazy b) { return twice_plus(plus(a, a), b); }

// The S-box takes a signed value in [-P, P), so this sum needs no comparison.
INLINE lazy plus_for_sbox(lazy a, lazy b) { return a + b - P; }
INLINE lazy resume(lazy x) { return min_with_sum(x, P); }

// (a b + addend) / 2^32, for a and b in [-P, P]. Its size is at most P^2 / 2^32 + P/2 + 1, which is below P.
INLINE i32 signed_product(i32 a, i32 b, u64 addend) {
    const i64 product = (i64)a * b + (i64)addend;
    const i32 multiple = (i32)((u32)product * P_INVERSE);
#ifdef HAS_PTX
    i32 high;
    asm("{ .reg .s32 low, top; mov.b64 {low, top}, %1; mad.lo.cc.s32 low, %2, %3, low; madc.hi.s32 %0, %2, %3, top; }"
        : "=r"(high)
        : "l"(product), "r"(multiple), "r"(MINUS_P));
    return high;
#else
    return (i32)((product - (i64)multiple * (i32)P) >> 32);
#endif
}

INLINE lazy sbox(lazy value, SboxAddend addend) {
    const i32 x = (i32)value;
    i32 y = signed_product(x, x, 0);
    if (SBOX_DEGREE == 7) {
        y = signed_product(y, x, 0);
        y = signed_product(y, y, 0);
    }
    return resume((word)signed_product(y, x, addend));
}

// If part * 2^k = P - 1, then -part is 2^-k, and this is that 2^k. Otherwise it is 0.
INLINE word power_of_two_beside(word part) {
    const word power = part == 0 ? 0 : (P - 1) / part;
    return power * part == P - 1 && (power & (power - 1)) == 0 ? power : 0;
}

// x / 2^k. The low bits of x are multiplied by -part, and the rest are shifted.
INLINE word halved(word x, word power, word part) { return resume(x / power - x % power * part); }

// Whether P is so near 2^31 that, for a value below 32 P, the quotient by 2^31 leaves a remainder by P below 2P.
#define SHIFT_DIVIDES (0x80000000 + 32 * (0x80000000 - (u64)P) <= 2 * (u64)P)

INLINE lazy scale_plus(lazy x, word m, lazy addend, Input input) {
    if (m == 1) return plus(x, addend);
    if (m == 2) return twice_plus(x, addend);
    if (m == P - 2) return sub(addend, plus(x, x));
    if (power_of_two_beside(P - m) != 0) return plus(addend, halved(x, power_of_two_beside(P - m), P - m));
    if (power_of_two_beside(m) != 0) return sub(addend, halved(x, power_of_two_beside(m), m));
    if (SHIFT_DIVIDES && m != 0 && m <= 32 && (m & (m - 1)) == 0)
        return plus(addend, reduce_once(x * m + x / (0x80000000 / m) * MINUS_P));
    const Factor shoup = {m, (word)(((u64)m << 32) / P)};
    return plus(addend, mul_factor(x, shoup));
}

typedef u64 Total;

INLINE Total empty_total(void) { return 0; }
INLINE Total add_to_total(Total total, lazy x) { return total + x; }
INLINE Total double_total(Total total) { return 2 * total; }

// A total is below 32 P, so the estimate of its quotient is short by less than 1.3.
INLINE lazy settle_total(Total total) {
    if (SHIFT_DIVIDES) return reduce_once((word)total + (word)(total >> 31) * MINUS_P);
    return reduce_once((word)total + mul_hi32((word)(total >> 6), (word)(((u64)1 << 38) / P)) * MINUS_P);
}
