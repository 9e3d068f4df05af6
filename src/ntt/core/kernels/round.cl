// One round of the NTT core: cyclic radix-2 NTTs of up to POINTS values within one thread's registers. Every root of
// unity is a compile-time constant, unless the prime is listed.
//
// The host defines LOG_POINTS, and ROOTS, which lists for each prime the 2^LOG_ROOTS powers of a root of that order.
// Loops have constant bounds and test their conditions inside, so that every compiler unrolls them in full.
#include "field/kernels/field.cl"

#define POINTS (1 << LOG_POINTS)
#define FOR_POINTS(i) \
    UNROLL            \
    for (int i = 0; i < POINTS; ++i)

#ifdef PRIME_IS_LISTED
#define OWN_ROOTS prime->roots
#else
CONSTANT Factor roots[][1 << LOG_ROOTS] = {ROOTS};
#define OWN_ROOTS roots[PRIME_INDEX]
#endif

// `count` bits of x, from bit `low` up.
INLINE u32 bit_field(u32 x, int low, int count) { return x >> low & ((1u << count) - 1); }

// The low `count` bits of x in reverse, for count <= 6.
INLINE int reverse_small(int x, int count) {
    return ((x & 1) << 5 | (x & 2) << 3 | (x & 4) << 1 | (x & 8) >> 1 | (x & 16) >> 3 | (x & 32) >> 5) >> (6 - count);
}

// w^exponent, where w has order 2^log_order. The exponent may be negative.
INLINE Factor root_power(int log_order, int exponent) {
    return OWN_ROOTS[bit_field((u32)exponent << (LOG_ROOTS - log_order), 0, LOG_ROOTS)];
}

// Lazy reduction within a round has three forms:
//
//   Goldilocks        The root of order POINTS is 2^ROOT_SHIFT, so a product by a root is a shift, and values grow to
//                     96 bits without any reduction.
//   a roomy prime     With two spare bits or more, values grow until they would overflow a word. That saves up to two
//                     of a butterfly's seven instructions.
//   any other prime   Values stay loose words.
//
// `admit` makes any word fit for `enter`, which turns it into the round's form. `leave` turns that back into a word.
// The word is loose, unless the prime is roomy and the caller lets it be *large*, which is below ROOM * P.
#define ROOMY (SPARE_BITS >= 2)

#if !ROOMY
INLINE word loosen(word loose, int stages) { return loose; }
#endif

#if GOLDILOCKS

typedef Wide lazy;

INLINE word admit(word any) { return any; }

// Every output of a transform has its first input as a term, so a bias on that one makes them all positive.
INLINE lazy enter(word x, bool first) { return first ? widen_with_bias(x) : widen(x); }
INLINE word leave(lazy x, bool may_be_large) { return narrow(x); }

INLINE void butterfly(PRIVATE lazy* x, PRIVATE lazy* y, int stage, int exponent) {
    const int shift =
        (bit_field(exponent, 0, stage + 1) << (min(LOG_POINTS, LOG_LENGTH) - stage - 1)) * ROOT_SHIFT % 192;
    const Wide a = *x;
    const Wide b = shift_wide(*y, shift % 96);
    *(shift < 96 ? x : y) = add_wide(a, b);
    *(shift < 96 ? y : x) = sub_wide(a, b);
}

#elif ROOMY

// A word holds so many multiples of P, at least.
#define ROOM (SPARE_BITS < 4 ? 1 << SPARE_BITS : 16)

// The value is below bound * P. Once the loops are unrolled, every bound is a constant, and no test of one is left.
typedef struct {
    word value;
    int bound;
} lazy;

INLINE word admit(word any) { return any + mul_high(any, OWN_ROOTS[0].companion) * MINUS_P; }

INLINE lazy bounded(word value, int bound) {
    const lazy x = {value, bound};
    return x;
}

INLINE lazy enter(word loose, bool first) { return bounded(loose, 2); }

// The same residue with a bound of `most` or less, which is a power of two.
INLINE lazy lowered(lazy x, int most) {
    UNROLL
    for (int step = ROOM / 2; step > 1; step /= 2) {
        if (step >= most && x.bound > step) x = bounded(min_with_sum(x.value, TIMES_P(-step)), step);
    }
    return x;
}

INLINE word leave(lazy x, bool may_be_large) { return lowered(x, may_be_large ? ROOM : 2).value; }

// What so many stages have left large, as a loose value. Each stage at most doubles the bound.
INLINE word loosen(word large, int stages) { return lowered(bounded(large, min(2 << stages, ROOM)), 2).value; }

// Where the root is 1, both values come from such butterflies alone, so their bounds are powers of two.
INLINE void butterfly(PRIVATE lazy* x, PRIVATE lazy* y, int stage, int exponent) {
    const lazy b =
        exponent == 0 ? lowered(*y, ROOM / 2) : bounded(mul_loose(y->value, root_power(stage + 1, exponent)), 2);
    const lazy a = lowered(*x, x->bound + b.bound > ROOM ? ROOM / 2 : ROOM);
    *x = bounded(add_loose(a.value, b.value), a.bound + b.bound);
    *y = bounded(a.value - b.value + TIMES_P(b.bound), a.bound + b.bound);
}

#else

typedef word lazy;

INLINE word admit(word any) { return reduce(any); }
INLINE lazy enter(word x, bool first) { return x; }
INLINE word leave(lazy x, bool may_be_large) { return x; }

INLINE void butterfly(PRIVATE lazy* x, PRIVATE lazy* y, int stage, int exponent) {
    const word a = stage == 0 || !SPARE_BIT ? *x : tighten(*x);
    const word b = stage == 0 ? *y : exponent == 0 ? tighten(*y) : mul_factor(*y, root_power(stage + 1, exponent));
    *x = add_loose(a, b);
    *y = sub_loose(a, b);
}

#endif

// One radix-2 stage. Both directions use the Cooley-Tukey butterfly (a, b) -> (a + c b, a - c b), and differ in c:
//
//   split   from the top bit down   c = w^reverse(the bits above), which is the same throughout a node
//   merge   from the low bit up     c = w^-(the bits below), as in a decimation-in-time (DIT) NTT
//
// Here w has order 2^(stage + 1).
INLINE void transform_stage(PRIVATE lazy* x, int low, int stages, int stage, bool merging) {
    const int bit = merging ? low + stage : low + stages - 1 - stage;
    UNROLL
    for (int pair = 0; pair < POINTS / 2; ++pair) {
        const int i = pair + (pair >> bit << bit);
        const int exponent =
            merging ? -(int)bit_field(i, low, stage) : reverse_small(bit_field(i, bit + 1, stage), stage);
        butterfly(&x[i], &x[i | 1 << bit], stage, exponent);
    }
}

// Transforms along `stages` bits of the index into v, from bit `low` up. It takes canonical values, or with a roomy
// prime loose ones, and gives what `leave` does.
INLINE void transform_registers(PRIVATE word* v, int low, int stages, bool merging, bool may_be_large) {
    lazy x[POINTS];
    FOR_POINTS(i) x[i] = enter(v[i], bit_field(i, low, stages) == 0);
    REPEAT(stage, LOG_POINTS, if (stage < stages) transform_stage(x, low, stages, stage, merging));
    FOR_POINTS(i) v[i] = leave(x[i], may_be_large);
}
