#include "ring/kernels/residues.cl"

// Digits modulo q, as the smallest integers of their classes, to residues modulo p. Past `count` they are zero.
KERNEL void lift(RANGE, BUFFER(const u8, in), VALUE(Format, format), VALUE(u64, count), VALUE(Prime, q),
                 VALUE(Prime, p), BUFFER(u32, out)) {
    BIND(in);
    BIND(out);
    FOR_EACH(i) out[i] = i < count ? (u32)signed_residue(centre(read_residue(in, i, format, q), q), p) : 0;
}
