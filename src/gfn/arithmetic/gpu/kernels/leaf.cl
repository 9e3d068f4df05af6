// Products of polynomials modulo X^LEAF - c, or modulo X^LEAF + c if `negated`. They take canonical coefficients, and
// divide by R. The last stages of a transform would cost more, and need most of its twiddles.
#include "field/kernels/sum.cl"

#define LEAF (1 << LOG_COLUMNS)
#define FOR_LEAF(i) \
    UNROLL          \
    for (int i = 0; i < LEAF; ++i)

// x X^LEAF. It may be P itself.
INLINE word wrap(word x, Factor c, bool negated) { return negated ? P - mul_factor(x, c) : mul_factor(x, c); }

// A leaf's sums are at most LEAF P^2, so enough spare bits keep them below P R with no reduction.
INLINE Sum add_term(Sum sum, word a, word b) {
    if (LEAF > 1 << SPARE_BITS) return add_product(sum, a, b);
    const u64 total = join_halves(sum.low, sum.high) + (u64)a * b;
    const Sum result = {low_half(total), high_half(total)};
    return result;
}

INLINE void multiply_leaf(PRIVATE word* x, PRIVATE const word* y, Factor c, bool negated) {
    word a[LEAF], wrapped[LEAF];
    FOR_LEAF(i) a[i] = x[i];
    FOR_LEAF(j) wrapped[j] = wrap(y[j], c, negated);
    FOR_LEAF(k) {
        Sum sum = empty_sum();
        FOR_LEAF(i) sum = add_term(sum, a[i], i <= k ? y[k - i] : wrapped[LEAF + k - i]);
        x[k] = sum_montgomery(sum);
    }
}

INLINE void square_leaf(PRIVATE word* x, Factor c, bool negated) {
    word a[LEAF], twice[LEAF], wrapped[LEAF];
    FOR_LEAF(i) {
        a[i] = x[i];
        twice[i] = add_loose(x[i], x[i]);
        wrapped[i] = wrap(x[i], c, negated);
    }
    FOR_LEAF(k) {
        Sum sum = empty_sum();
        FOR_LEAF(i) {
            const int j = (LEAF + k - i) % LEAF;
            if (i <= j) sum = add_term(sum, i < j ? twice[i] : a[i], i <= k ? a[j] : wrapped[j]);
        }
        x[k] = sum_montgomery(sum);
    }
}
