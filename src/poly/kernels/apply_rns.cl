#include "field/kernels/runtime_modulus.cl"
#include "runtime/kernels/elementwise.cl"

typedef enum { rns_add, rns_subtract, rns_multiply, rns_invert, rns_powers, rns_sum } RnsOp;

// The most words that share one inversion.
#define RNS_INVERTED 16

// An index is one of a row's `parts`. It takes up to `run` words, `step` apart, from word `part_step` times its number.
typedef struct {
    u64 length, parts, run, step, part_step;
    u64 a_rows, b_rows;
    u32 operation, primes, word_bits, is_montgomery;
} RnsJob;

INLINE u64 power_modulo(u64 x, u64 exponent, Prime p) {
    u64 result = 1;
    for (; exponent != 0; exponent >>= 1, x = product_modulo(x, x, p)) {
        if (exponent & 1) result = product_modulo(result, x, p);
    }
    return result;
}

// A sum gives one word for each part.
KERNEL void apply_rns(RANGE, BUFFER(const u8, a), BUFFER(const u8, b), VALUE(RnsJob, job), BUFFER(const Prime, primes),
                      BUFFER(u8, out)) {
    BIND(a);
    BIND(b);
    BIND(primes);
    BIND(out);
    FOR_EACH(index) {
        const u64 row = index / job.parts;
        const u64 first = (index - row * job.parts) * job.part_step;
        const u64 end = first + job.run * job.step < job.length ? first + job.run * job.step : job.length;
        const Prime p = primes[row % job.primes];
        const u32 bits = job.word_bits;
        const u64 of_a = row % job.a_rows * job.length;
        const u64 of_b = row % job.b_rows * job.length;
        const u64 of_out = row * job.length;

        // With S as the stored form of 1, `unscale` is 2^128 / S, so that two Montgomery products give x y / S.
        const u64 one = !job.is_montgomery ? 1 : residue(bits == 32 ? (u64)1 << 32 : -p.value, p);
        const u64 unscale = !job.is_montgomery ? p.r_squared
                            : bits == 32       ? montgomery_product(one, p.r_squared, p)
                                               : one;

        if (job.operation == rns_sum) {
            u64 sum = 0;
            for (u64 i = first; i < end; i += job.step)
                sum = sum_modulo(sum, residue(read_word(a, of_a + i, bits), p), p);
            write_word(out, index, bits, sum);
        } else if (job.operation == rns_powers) {
            const u64 word = read_word(a, row % job.a_rows, bits);
            const u64 base = montgomery_product(montgomery_product(word, unscale, p), 1, p);
            const u64 ratio = power_modulo(base, job.step, p);
            u64 power = product_modulo(power_modulo(base, first, p), one, p);
            for (u64 i = first; i < end; i += job.step, power = product_modulo(power, ratio, p))
                write_word(out, of_out + i, bits, power);
        } else if (job.operation == rns_invert) {
            u64 before[RNS_INVERTED];
            u64 product = 1;
            u32 count = 0;
            for (u64 i = first; i < end; i += job.step) {
                const u64 x = residue(read_word(a, of_a + i, bits), p);
                before[count++] = product;
                if (x != 0) product = product_modulo(product, x, p);
            }
            u64 inverse = product_modulo(power_modulo(product, p.value - 2, p), product_modulo(one, one, p), p);
            while (count-- > 0) {
                const u64 i = first + count * job.step;
                const u64 x = residue(read_word(a, of_a + i, bits), p);
                write_word(out, of_out + i, bits, x == 0 ? 0 : product_modulo(inverse, before[count], p));
                if (x != 0) inverse = product_modulo(inverse, x, p);
            }
        } else {
            for (u64 i = first; i < end; i += job.step) {
                const u64 x = read_word(a, of_a + i, bits);
                const u64 y = read_word(b, of_b + i, bits);
                write_word(out, of_out + i, bits,
                           job.operation == rns_multiply ? montgomery_product(x, montgomery_product(y, unscale, p), p)
                           : job.operation == rns_add    ? sum_modulo(residue(x, p), residue(y, p), p)
                                                         : difference_modulo(residue(x, p), residue(y, p), p));
            }
        }
    }
}
