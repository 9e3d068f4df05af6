#include "ring/kernels/residues.cl"

// Residues above `largest` are taken as negative. With balanced digits they then all fit, since each digit's top bit
// borrows from the next. Balanced digits of one bit would be only -1 and 0, so those are the bits of the size, with the
// sign.
KERNEL void decompose(RANGE, BUFFER(const u8, in), VALUE(Prime, q), VALUE(u64, largest), VALUE(Places, places),
                      VALUE(Format, format), BUFFER(u8, out)) {
    BIND(in);
    BIND(out);
    FOR_EACH(i) {
        const u64 canonical = residue(read_result(in, i, q), q);
        const bool is_negative = canonical > largest;
        const bool is_negated = is_negative && places.bits == 1;
        const u64 base = (u64)1 << places.bits;
        const u64 borrow = format.is_signed && places.bits > 1 ? base / 2 : 0;

        // The number can need 65 bits, so its sign is shifted in by hand.
        u64 rest = is_negated ? q.value - canonical : is_negative ? canonical - q.value : canonical;
        const u64 sign_bits = is_negative && !is_negated ? (base - 1) << (64 - places.bits) : 0;
        u64 carry = 0;
        u64 at = lowest_digit(i, places);
        for (u32 place = 0; place < places.count; ++place, at += places.run) {
            const u64 sum = (rest & (base - 1)) + carry + borrow;
            const u64 digit = (sum & (base - 1)) - borrow;
            write_word(out, at, format.bits, is_negated ? -digit : digit);
            carry = sum >> places.bits;
            rest = rest >> places.bits | sign_bits;
        }
    }
}
