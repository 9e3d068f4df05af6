// Poseidon2's arithmetic for Goldilocks. Values are plain, a word is any 64 bits, and sums have 96 bits, as in
// field/kernels/wide.cl. permutation.cl says what each function must do.
#define WORKING_ONE 1
#define TAKES_ANY_WORD 1
#define HEADROOM_BITS 13
#define AS_WORD(c) c,
#define AS_SBOX_ADDEND(c) ((c) < 0xffffffff ? (c) + P : (c)),
#define AS_LAZY(c) {(u32)(c), (u32)((c) >> 32), 0},

// These are never negative. The external layer leaves them below 2^74, and the partial rounds below 2^91.
typedef Wide lazy;
typedef word SboxAddend;

INLINE lazy lift(word x) { return widen(x); }
INLINE word settle(lazy x) { return narrow(x); }
INLINE lazy refresh(lazy x) { return widen(narrow(x)); }
INLINE lazy plus(lazy a, lazy b) { return add_wide(a, b); }
INLINE lazy minus(lazy a, lazy b) { return sub_wide(add_wide(a, make_wide(0x1000, 0xfffff000, 0xfff)), b); }  // 2^12 P.
INLINE lazy plus_for_sbox(lazy a, lazy b) { return add_wide(a, b); }
INLINE lazy resume(lazy x) { return x; }

// x m, which must be below 2^96.
INLINE Wide times_small(Wide x, u32 m) {
    const u64 low = (u64)x.low * m;
    const u64 high = join_halves(x.middle, x.high) * m + high_half(low);
    if ((m & (m - 1)) != 0 || m <= 1) return make_wide(low_half(low), low_half(high), high_half(high));
    return make_wide(x.low * m, high_half(join_halves(x.low, x.middle) * m),
                     high_half(join_halves(x.middle, x.high) * m));
}

INLINE lazy twice_plus(lazy a, lazy b) { return add_wide(times_small(a, 2), b); }
INLINE lazy four_times_plus(lazy a, lazy b) { return add_wide(times_small(a, 4), b); }

// a b + addend, below 2^66. With f = 2^32, f^3 is -1. The addend is at least f - 1, so the difference is not negative.
INLINE lazy product_plus(word a, word b, SboxAddend addend) {
    word high;
    const word low = mul_wide(a, b, &high);
    return add_wide(fold(low, low_half(high)), widen(addend - high_half(high)));
}

INLINE lazy sbox(lazy value, SboxAddend addend) {
    const word x = narrow(value);
    const word square = square_plain(x);
    return product_plus(square_plain(square), mul_plain(square, x), addend);
}

// The same residue below 2^64 + 2^32 x.high, at half the cost of `refresh`.
INLINE lazy folded(lazy x) { return fold(join_halves(x.low, x.middle), x.high); }

INLINE lazy scale_plus(lazy x, word m, lazy addend, Input input) {
    if (m > 1 << 26) return add_wide(product_plus(narrow(x), m, P), addend);
    return add_wide(times_small(input == MAY_GROW ? x : folded(x), (u32)m), addend);
}

// A step leaves a lane below 2^64 (1.04 m + 2), for m up to 2^26, or up to 2^13 if it then grows by 2^13. So 31 lanes
// fit.
typedef Wide Total;

INLINE Total empty_total(void) { return widen(0); }
INLINE Total add_to_total(Total total, lazy x) { return add_wide(total, x); }
INLINE Total double_total(Total total) { return times_small(total, 2); }
INLINE lazy settle_total(Total total) { return folded(total); }
