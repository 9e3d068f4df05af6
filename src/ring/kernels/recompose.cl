#include "ring/kernels/residues.cl"

KERNEL void recompose(RANGE, BUFFER(const u8, in), VALUE(Format, format), VALUE(Places, places), VALUE(Prime, q),
                      BUFFER(u8, out)) {
    BIND(in);
    BIND(out);
    FOR_EACH(i) {
        const u64 lowest = lowest_digit(i, places);
        u64 sum = 0;
        for (u64 place = places.count; place-- > 0;) {
            sum = sum_modulo(product_modulo(sum, (u64)1 << places.bits, q),
                             read_residue(in, lowest + place * places.run, format, q), q);
        }
        write_result(out, i, q, sum);
    }
}
