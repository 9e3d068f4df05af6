#include "ring/kernels/residues.cl"

// The powers of X fall into *blocks* of h, where h is d / 2 for a trinomial and d for X^d + 1. Modulo the ring's
// polynomial, X^(u h) is signs[0][u] + signs[1][u] X^h.
typedef struct {
    u32 degree, floor_log_degree, block, blocks;
    i32 signs[2][6];
    u32 length;   // The coefficients of an input polynomial.
    u32 inverse;  // 1 / k modulo `order`.
    u32 order;    // Of X, or any larger number if k is 1.
} Substitution;

// f(X) to f(X^k), modulo the ring's polynomial.
KERNEL void substitute(RANGE, BUFFER(const u8, in), VALUE(Format, format), VALUE(Substitution, how), VALUE(Prime, q),
                       BUFFER(u8, out)) {
    BIND(in);
    BIND(out);
    FOR_EACH(i) {
        const u64 element = quotient_of(i, how.degree, how.floor_log_degree);
        const u32 power = (u32)(i - element * how.degree);
        const u32 side = power < how.block ? 0 : 1;
        u64 sum = 0;
        for (u32 u = 0; u < how.blocks; ++u) {
            const u64 source = (u64)(u * how.block + power - side * how.block) * how.inverse % how.order;
            if (how.signs[side][u] == 0 || source >= how.length) continue;
            const u64 x = read_residue(in, element * how.length + source, format, q);
            sum = how.signs[side][u] > 0 ? sum_modulo(sum, x, q) : difference_modulo(sum, x, q);
        }
        write_result(out, i, q, sum);
    }
}
