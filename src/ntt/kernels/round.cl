// Cyclic transforms of up to POINTS values within one thread's registers, with every root a compile-time constant.
//
// From the host: LOG_POINTS, and ROOTS, the 2^LOG_ROOTS powers of a root of that order.
// Loops have constant bounds and test their conditions inside, so that every compiler unrolls them in full.
#include "field/kernels/field.cl"

#define POINTS (1 << LOG_POINTS)
#define FOR_POINTS(i) \
    UNROLL            \
    for (int i = 0; i < POINTS; ++i)

CONSTANT Factor roots[1 << LOG_ROOTS] = {ROOTS};

// `count` bits of x, from bit `low` up.
INLINE u32 bit_field(u32 x, int low, int count) { return x >> low & ((1u << count) - 1); }

// For count <= 6.
INLINE int reverse_small(int x, int count) {
    return ((x & 1) << 5 | (x & 2) << 3 | (x & 4) << 1 | (x & 8) >> 1 | (x & 16) >> 3 | (x & 32) >> 5) >> (6 - count);
}

// A loose x times the given power, which may be negative, of the root of order 2^log_order.
INLINE word mul_root(word x, int log_order, int exponent) {
    const u32 index = bit_field((u32)exponent << (LOG_ROOTS - log_order), 0, LOG_ROOTS);
    return index == 0 ? tighten(x) : mul_factor(x, roots[index]);
}

// Transforms along `stages` bits of the index into v, from bit `low` up. Takes canonical values and gives loose ones.
// Both directions use Cooley and Tukey's butterfly: splitting by node, merging by position and with inverse roots.
INLINE void transform_registers(word* v, int low, int stages, bool merging) {
    UNROLL
    for (int stage = 0; stage < LOG_POINTS; ++stage) {
        if (stage >= stages) continue;
        const int bit = merging ? low + stage : low + stages - 1 - stage;
        FOR_POINTS(i) {
            if (bit_field(i, bit, 1) != 0) continue;
            const int j = i | 1 << bit;
            const int exponent =
                merging ? -(int)bit_field(i, low, stage) : reverse_small(bit_field(i, bit + 1, stage), stage);
            const word a = stage == 0 ? v[i] : tighten(v[i]);
            const word b = stage == 0 ? v[j] : mul_root(v[j], stage + 1, exponent);
            v[i] = add_loose(a, b);
            v[j] = sub_loose(a, b);
        }
    }
}
