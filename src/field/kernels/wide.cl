// Arithmetic with carries, for field.cl: the two-word product, and what is particular to Goldilocks.
// Each function has a portable form, and one in PTX where the carry flag saves instructions.

INLINE u32 low_half(u64 x) { return (u32)x; }
INLINE u32 high_half(u64 x) { return (u32)(x >> 32); }
INLINE u64 join_halves(u32 low, u32 high) { return (u64)high << 32 | low; }

// Returns the low word of a b.
INLINE word mul_wide(word a, word b, PRIVATE word* high) {
#if WORD_BITS == 32
    const u64 product = (u64)a * b;
    *high = high_half(product);
    return low_half(product);
#elif defined(HAS_PTX)
    u32 w0, w1, w2, w3;
    asm("{ .reg .u32 m0, m1, m2; .reg .u64 low, m;"
        "mul.wide.u32 low, %4, %6; mov.b64 {%0, %1}, low; mul.wide.u32 m, %4, %7; mov.b64 {m0, m1}, m;"
        "mad.lo.cc.u32 m0, %5, %6, m0; madc.hi.cc.u32 m1, %5, %6, m1; addc.u32 m2, 0, 0;"
        "add.cc.u32 %1, %1, m0; madc.lo.cc.u32 %2, %5, %7, m1; madc.hi.u32 %3, %5, %7, m2; }"
        : "=&r"(w0), "=&r"(w1), "=&r"(w2), "=&r"(w3)
        : "r"(low_half(a)), "r"(high_half(a)), "r"(low_half(b)), "r"(high_half(b)));
    *high = join_halves(w2, w3);
    return join_halves(w0, w1);
#else
    *high = mul_high(a, b);
    return a * b;
#endif
}

#if GOLDILOCKS

// With f = 2^32, P = f^2 - f + 1. So f^2 = f - 1, f^3 = -1, and 1/P = f + 1 modulo R.

// Montgomery's reduction with no product: m = low (f + 1), and the high word of m P is m - (m >> 32) - m's carry.
INLINE u64 reduce_goldilocks(u64 high, u64 low) {
#ifdef HAS_PTX
    u32 r0, r1;
    asm("{ .reg .u32 m, e, b0, b1, borrow;"
        "add.cc.u32 m, %3, %2; addc.u32 e, m, 0; sub.cc.u32 b0, %2, e; subc.u32 b1, m, 0;"
        "sub.cc.u32 %0, %4, b0; subc.cc.u32 %1, %5, b1; subc.u32 borrow, 0, 0;"
        "sub.cc.u32 %0, %0, borrow; subc.u32 %1, %1, 0; }"
        : "=&r"(r0), "=&r"(r1)
        : "r"(low_half(low)), "r"(high_half(low)), "r"(low_half(high)), "r"(high_half(high)));
    return join_halves(r0, r1);
#else
    const u64 m = low + (low << 32);
    const u64 multiple = m - (m >> 32) - (m < low);
    return high - multiple + (high < multiple ? P : 0);
#endif
}

// A signed 96-bit number, whose sums need no reduction.
typedef struct {
    u32 low, middle, high;
} Wide;

INLINE Wide make_wide(u32 low, u32 middle, u32 high) {
    const Wide x = {low, middle, high};
    return x;
}

INLINE Wide add_wide(Wide a, Wide b) {
#ifdef HAS_PTX
    asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, %4; addc.u32 %2, %2, %5;"
        : "+r"(a.low), "+r"(a.middle), "+r"(a.high)
        : "r"(b.low), "r"(b.middle), "r"(b.high));
    return a;
#else
    const u64 x = join_halves(a.low, a.middle);
    const u64 sum = x + join_halves(b.low, b.middle);
    return make_wide(low_half(sum), high_half(sum), a.high + b.high + (sum < x));
#endif
}

INLINE Wide sub_wide(Wide a, Wide b) {
#ifdef HAS_PTX
    asm("sub.cc.u32 %0, %0, %3; subc.cc.u32 %1, %1, %4; subc.u32 %2, %2, %5;"
        : "+r"(a.low), "+r"(a.middle), "+r"(a.high)
        : "r"(b.low), "r"(b.middle), "r"(b.high));
    return a;
#else
    const u64 x = join_halves(a.low, a.middle);
    const u64 y = join_halves(b.low, b.middle);
    return make_wide(low_half(x - y), high_half(x - y), a.high - b.high - (x < y));
#endif
}

INLINE Wide widen(u64 x) { return make_wide(low_half(x), high_half(x), 0); }

// x + 2^10 P. That outweighs what six stages of butterflies can subtract, which is below 2^72.
INLINE Wide widen_with_bias(u64 x) { return add_wide(widen(x), make_wide(0x400, 0xfffffc00, 0x3ff)); }

// f - 1. Where NVIDIA's assembler can see that value, it makes two instructions of a wide product by it. A kernel that
// is short of issue slots, and not of multipliers, defines HIDDEN_ONES.
#if defined(__CUDACC__) && defined(HIDDEN_ONES)
__constant__ u32 all_ones = 0xffffffff;
#define ALL_ONES all_ones
#else
#define ALL_ONES 0xffffffffu
#endif

// x + y f^2, which is x + y (f - 1).
INLINE Wide fold(u64 x, u32 y) {
#ifdef HAS_PTX
    Wide sum;
    asm("mad.lo.cc.u32 %0, %3, %6, %4; madc.hi.cc.u32 %1, %3, %6, %5; addc.u32 %2, 0, 0;"
        : "=&r"(sum.low), "=&r"(sum.middle), "=&r"(sum.high)
        : "r"(y), "r"(low_half(x)), "r"(high_half(x)), "r"(ALL_ONES));
    return sum;
#else
    return add_wide(widen(x), widen((u64)y * 0xffffffff));
#endif
}

// A word with the residue of x >= 0. If the first fold carries, its low words are too small for the second to.
INLINE u64 narrow(Wide x) {
    const Wide once = fold(join_halves(x.low, x.middle), x.high);
    return join_halves(once.low, once.middle) + (u64)once.high * 0xffffffff;
}

// A word with the residue of a product. Its top words are folded in, by f^2 = f - 1 and f^3 = -1. If that carries or
// borrows, 2^64 = f - 1 makes up for it, and then nothing can wrap again.
INLINE u64 fold_product(u64 high, u64 low) {
    const Wide x = sub_wide(fold(low, low_half(high)), widen(high_half(high)));
    return join_halves(x.low, x.middle + x.high) - (u64)(i64)(i32)x.high;
}

// A word with the residue of a b, for any words.
INLINE u64 mul_plain(u64 a, u64 b) {
    u64 high;
    const u64 low = mul_wide(a, b, &high);
    return fold_product(high, low);
}

// The same for a square, which needs three wide products in place of four.
INLINE u64 square_plain(u64 a) {
#ifdef HAS_PTX
    const u64 cross = (u64)low_half(a) * high_half(a);
    u32 w0, w1, w2, w3;
    asm("{ .reg .u64 low; mul.wide.u32 low, %4, %4; mov.b64 {%0, %1}, low;"
        "add.cc.u32 %1, %1, %6; madc.lo.cc.u32 %2, %5, %5, %7; madc.hi.u32 %3, %5, %5, %8; }"
        : "=&r"(w0), "=&r"(w1), "=&r"(w2), "=&r"(w3)
        : "r"(low_half(a)), "r"(high_half(a)), "r"(low_half(cross) << 1), "r"(high_half(cross << 1)),
          "r"(high_half(cross) >> 31));
    return fold_product(join_halves(w2, w3), join_halves(w0, w1));
#else
    return mul_plain(a, a);
#endif
}

// x 2^shift, for a constant shift below 96. If |x| < 2^b with 66 <= b < 96, so is the result.
INLINE Wide shift_wide(Wide x, int shift) {
    if (shift == 0) return x;

    // x 2^bits = y0 + y1 f + t f^2, where t is signed and has the halves t0 and t1.
    const int bits = shift % 32;
    const u32 y0 = x.low << bits;
    const u32 y1 = high_half(join_halves(x.low, x.middle) << bits);
    const u32 t0 = high_half(join_halves(x.middle, x.high) << bits);
    const u32 sign = (u32)((int)x.high >> 31);
    const u32 t1 = bits == 0 ? sign : (u32)((int)x.high >> (32 - bits));

    if (shift < 32) return sub_wide(add_wide(make_wide(y0, y1, 0), make_wide(0, t0, t1)), make_wide(t0, t1, sign));
    if (shift < 64) return sub_wide(fold(join_halves(0, y0), y1), make_wide(t0, t1, sign));
    return sub_wide(widen((u64)y0 * 0xffffffff), make_wide(y1, t0, t1));
}

#endif
