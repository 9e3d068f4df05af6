// The two rounds of a transform on tensor cores, for one part of one element. ../plan.hpp has the method.
#include "field/kernels/field.cl"

#define ELEMENT_BYTES (DEGREE * DIGIT_BYTES)
#define STEPS (ELEMENT_BYTES / 1024)

#define FOR(i, count) \
    UNROLL            \
    for (int i = 0; i < (count); ++i)

typedef struct __attribute__((aligned(16))) {
    i32 at[4];
} Four;

// The warp's 16 x 32 matrix a times its 32 x 8 matrix b, plus c. One holds signed constants, and the other data.
#define MULTIPLY(types)                                                                                             \
    Four d;                                                                                                         \
    asm("mma.sync.aligned.m16n8k32.row.col.s32." types                                                              \
        ".s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};"                                            \
        : "=r"(d.at[0]), "=r"(d.at[1]), "=r"(d.at[2]), "=r"(d.at[3])                                                \
        : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b[0]), "r"(b[1]), "r"(c.at[0]), "r"(c.at[1]), \
          "r"(c.at[2]), "r"(c.at[3]));                                                                              \
    return d

INLINE Four constants_times_data(Four a, const i32* b, Four c) { MULTIPLY("s8.u8"); }
INLINE Four data_times_constants(Four a, const i32* b, Four c) { MULTIPLY("u8.s8"); }

#if COSETS == 2

// A sum of 64 terms is under 2^13 P in size, so starting from this makes it negative. Both limbs of a half get the
// same, which is its share over 257, modulo 2^32.
#define BIAS (-0x2100ll * P)
INLINE Four first_sums(int half) {
    const i32 each = (u32)(half == 0 ? BIAS & 0xffff : BIAS >> 16) * 0xff00ff01;
    return {{each, each, each, each}};
}

// low + 2^16 high as some word. Since 257 P = 2^40 + 1, a negative number times 257 / 2^40 is never above its quotient.
// It is below by far less than 2^-8, and a word has that much room above P.
INLINE word shrink(const u32* halves) {
    const i32 top = halves[1] + ((i32)halves[0] >> 16);
    return halves[0] + (halves[1] << 16) + ((top + (top >> 8)) >> 16) * MINUS_P;
}

INLINE word twiddled(word x, Factor w) { return x; }

#elif HALVES == 1

// P is 2^16 + 1, and a sum is under 2^30 in size. From this multiple of P it ends below 2^31, so it is a word already.
INLINE Four first_sums(int half) {
    const i32 each = 0x4000 * P * 0xff00ff01;
    return {{each, each, each, each}};
}

INLINE word shrink(const u32* halves) { return halves[0]; }

// -x w as some word, with no wide product. The difference of x's 16-bit digits is within 3 * 2^14 of -2^14, and w is at
// most 2^15 in size. So their product is within 3 * 2^29 of -2^14 w, and the companion is a multiple of P that moves
// that middle to 2^31.
INLINE word twiddled(word x, Factor w) { return ((x >> 16) * P - x) * w.value + w.companion; }

#else

// P is P_HIGH 2^16 + P_LOW, with a signed P_LOW.
#define P_LOW ((u32)(short)MODULUS)
#define P_HIGH ((P - P_LOW) >> 16)

// What the sums of a half start from, so that `shrink` needs no additions. The high half gets a multiple of P that
// makes its result positive. Both limbs of a half get the same, which is that over 257, modulo 2^32.
#define LOW_BIAS (P_LOW == 1 ? 0x8000u : 0)
#define HIGH_BIAS ((P / 4 * 3 + 0x20000 + P) / P * P + LOW_BIAS * P_HIGH)
INLINE Four first_sums(int half) {
    const i32 each = (half == 0 ? LOW_BIAS : HIGH_BIAS) * 0xff00ff01;
    return {{each, each, each, each}};
}

// (low + 2^16 high) / 2^16 as some word: Montgomery's reduction by half a word, which needs no wide product.
INLINE word shrink(const u32* halves) {
    const u32 low = halves[0];
    const u32 high = halves[1];
    if (P_LOW == 1) return high - low * P_HIGH + ((i32)low >> 16) * P;
    const u32 multiple = (short)(low * P_INVERSE);
    return high - multiple * P_HIGH + ((i32)(low - multiple * P_LOW) >> 16);
}

INLINE word twiddled(word x, Factor w) { return mul_loose(x, w); }

#endif

// Two limbs' sums as one half, for the even and the odd terms together and for their difference.
INLINE void join_limbs(u32 even_low, u32 even_high, u32 all_low, u32 all_high, u32* sum, u32* difference) {
    *sum = all_low + (all_high << 8);
    *difference = 2 * (even_low + (even_high << 8)) - *sum;
}

// A sum of products in 96 bits.
typedef struct {
    u64 low;
    u32 top;
} Total;

// Written without the carry flag, the assembler would part each product from its sum.
INLINE Total add_product(Total total, word a, word b) {
    asm("{ .reg .u32 w0, w1; mov.b64 {w0, w1}, %0; mad.lo.cc.u32 w0, %2, %3, w0; madc.hi.cc.u32 w1, %2, %3, w1;"
        "addc.u32 %1, %1, 0; mov.b64 %0, {w0, w1}; }"
        : "+l"(total.low), "+r"(total.top)
        : "r"(a), "r"(b));
    return total;
}

// total / R.
INLINE word total_montgomery(Total total) {
    const word low = reduce_montgomery(reduce(high_half(total.low)), low_half(total.low));
    return add(low, mul_montgomery(total.top, MONTGOMERY_R2));
}

// A thread's constants, in the order of the table.
typedef struct {
    Four first[2][STEPS][2];      // By parity, step and half.
    Factor twiddles[2][2][2];     // By parity, column and node.
    i32 second[COSETS][2][4][2];  // By coset, parity and limb.
} Constants;

// The first round and the twiddles. They leave the second round's left factors, for even and for odd columns.
INLINE void first_round(const i32 (*rows)[STEPS][2][2], const Constants* constants, Four* columns) {
    Four sums[2][2][2];  // Of the even rows and of all, by tile and half.
    FOR(parity, 2)
        FOR(step, STEPS) {
            FOR(tile, 2)
                FOR(half, HALVES) {
                    const Four before = step > 0     ? sums[parity][tile][half]
                                        : parity > 0 ? sums[0][tile][half]
                                                     : first_sums(half);
                    sums[parity][tile][half] =
                        constants_times_data(constants->first[parity][step][half], rows[parity][step][tile], before);
                }
        }
    FOR(parity, 2)
        FOR(column, 2) {
            const int tile = DIGIT_BYTES == 1 ? parity : column;
            const int i = DIGIT_BYTES == 1 ? column : parity;
            u32 values[2][2];  // By node and half.
            FOR(half, HALVES) {
                const Four even = sums[0][tile][half], all = sums[1][tile][half];
                join_limbs(even.at[i], even.at[2 + i], all.at[i], all.at[2 + i], &values[0][half], &values[1][half]);
            }
            FOR(node, 2) {
                columns[parity].at[2 * column + node] =
                    twiddled(shrink(values[node]), constants->twiddles[parity][column][node]);
            }
        }
}

// The second round, and the products with the key. Both the key and the totals are by node and point.
INLINE void second_round(const Four* columns, const i32 (*constants)[4][2], const Four* key, Total (*totals)[4]) {
    Four even[4], all[4];
    FOR(limb, 2 * HALVES) {
        even[limb] = data_times_constants(columns[0], constants[0][limb], first_sums(limb / 2));
        all[limb] = data_times_constants(columns[1], constants[1][limb], even[limb]);
    }
    FOR(node, 2)
        FOR(pair, 2) {
            const int i = 2 * node + pair;
            u32 values[2][2];  // By point and half.
            FOR(half, HALVES) {
                join_limbs(even[2 * half].at[i], even[2 * half + 1].at[i], all[2 * half].at[i], all[2 * half + 1].at[i],
                           &values[0][half], &values[1][half]);
            }
            FOR(point, 2) {
                Total* total = &totals[node][2 * pair + point];
                *total = add_product(*total, shrink(values[point]), key[node].at[2 * pair + point]);
            }
        }
}
