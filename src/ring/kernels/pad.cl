#include "ring/kernels/residues.cl"

// Puts zeros after each element's digits, up to 2^log_padded. Digits past `count` are zero too.
KERNEL void pad(RANGE, BUFFER(const u8, in), VALUE(u32, bits), VALUE(u64, count), VALUE(u32, degree),
                VALUE(u32, log_padded), BUFFER(u8, out)) {
    BIND(in);
    BIND(out);
    FOR_EACH(i) {
        const u64 power = i & (((u64)1 << log_padded) - 1);
        const u64 at = (i >> log_padded) * degree + power;
        write_word(out, i, bits, power < degree && at < count ? read_word(in, at, bits) : 0);
    }
}
