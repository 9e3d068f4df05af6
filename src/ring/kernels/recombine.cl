// Garner's method. With M the product of the primes and H = (M - 1)/2, an integer of size at most H, plus H, is below
// M. That has digits in the mixed radix of the primes, and H is (p - 1)/2 modulo each.
#include "ring/kernels/residues.cl"

// Enough for 2^64 products of two centred residues of 64 bits.
#define MAX_PRIMES 7

typedef struct {
    Prime q;
    Prime primes[MAX_PRIMES];
    u64 weights[MAX_PRIMES];               // Of each digit, modulo q.
    u64 offset;                            // -H modulo q.
    u32 inverses[MAX_PRIMES][MAX_PRIMES];  // Entry (j, i) is 1 / prime i modulo prime j.
    u32 count;
} Garner;

// The residues modulo each prime are `stride` apart.
KERNEL void recombine(RANGE, BUFFER(const u32, residues), VALUE(u64, stride), VALUE(Garner, garner), VALUE(u32, adding),
                      BUFFER(u8, out)) {
    BIND(residues);
    BIND(out);
    FOR_EACH(at) {
        u32 digits[MAX_PRIMES];
        u64 total = sum_modulo(garner.offset, adding ? read_result(out, at, garner.q) : 0, garner.q);
        for (u32 j = 0; j < MAX_PRIMES; ++j) {
            if (j >= garner.count) break;
            const Prime p = garner.primes[j];
            u64 digit = residue(residues[j * stride + at] + p.value / 2, p);
            // Every prime has 31 bits, so 2p exceeds any digit.
            for (u32 i = 0; i < j; ++i) digit = residue((digit + 2 * p.value - digits[i]) * garner.inverses[j][i], p);
            digits[j] = (u32)digit;
            total = sum_modulo(total, product_modulo(digit, garner.weights[j], garner.q), garner.q);
        }
        write_result(out, at, garner.q, total);
    }
}
