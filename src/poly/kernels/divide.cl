// Inverses and quotients. A thread inverts the product of its elements' norms, and peels each inverse off that.
//
// From the host: STEPS, the elements for each thread.
#include "poly/kernels/access.cl"

// With no table of points, out = 1 / a. With one, out = (a - value_at_z) / (point - z).
KERNEL void divide(SOURCE(a), SOURCE(z), SOURCE(value_at_z), BUFFER(const word, points), VALUE(u32, digits),
                   VALUE(u32, reversed_bits), TARGET(out), VALUE(u64, length)) {
    BIND(a);
    BIND(z);
    BIND(value_at_z);
    BIND(points);
    BIND(out);
    const u64 first = GROUP_INDEX * GROUP_SIZE * STEPS + THREAD_INDEX;
    if (first >= length) return;
    const int steps = (int)min((u64)STEPS, (length - first + GROUP_SIZE - 1) / GROUP_SIZE);
    const Element opening = LOAD(z, 0);
    const Element opened = LOAD(value_at_z, 0);

    // Up through the elements, keeping the product of the earlier norms, and then down again.
    word earlier[STEPS];
    word product = MONTGOMERY_ONE;
    for (int turn = 0; turn < 2 * steps; ++turn) {
        const int step = turn < steps ? turn : 2 * steps - 1 - turn;
        const u64 index = first + step * GROUP_SIZE;
        const u64 exponent = reversed_bits != 0 ? reverse_bits(index, reversed_bits) : index;
        const Element divisor =
            digits == 0 ? LOAD(a, index) : sub_elements(embed(power_from(points, digits, exponent)), opening);
        Element adjugate;
        const word norm = norm_of(divisor, &adjugate);
        if (turn == steps) product = invert_word(product);
        if (turn < steps) {
            earlier[step] = product;
        } else {
            Element result = scale_element(adjugate, norm == 0 ? 0 : mul_montgomery(product, earlier[step]));
            if (digits != 0) result = mul_elements(result, sub_elements(LOAD(a, index), opened));
            STORE(result, out, index);
        }
        if (norm != 0) product = mul_montgomery(product, norm);
    }
}
