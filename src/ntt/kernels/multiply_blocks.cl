#include "field/kernels/runtime_modulus.cl"
#include "layout/kernels/strides.cl"
#include "runtime/kernels/elementwise.cl"

typedef struct {
    Strides a, b, out;
    u64 b_count;  // The polynomials of b, which repeat.
    u32 primes, word_bits, log_size, log_block;
} BlockProducts;

// Each block is a polynomial modulo X^k - g, and an index is one coefficient of one product. `constants` has the g of
// each prime and block.
KERNEL void multiply_blocks(RANGE, BUFFER(const u8, a), BUFFER(const u8, b), VALUE(BlockProducts, job),
                            BUFFER(const Prime, primes), BUFFER(const u64, constants), BUFFER(u8, out)) {
    BIND(a);
    BIND(b);
    BIND(primes);
    BIND(constants);
    BIND(out);
    FOR_EACH(i) {
        const u64 polynomial = i >> job.log_size;
        const u64 place = i - (polynomial << job.log_size);
        const u64 which = job.primes == 1 ? 0 : polynomial % job.primes;
        const Prime p = primes[which];
        const u64 last = ((u64)1 << job.log_block) - 1;
        const u64 power = place & last;
        const u64 of_a = polynomial * job.a.polynomial + (place - power) * job.a.element;
        const u64 of_b = (polynomial < job.b_count ? polynomial : polynomial % job.b_count) * job.b.polynomial +
                         (place - power) * job.b.element;
        u64 sum = 0;
        // The terms that wrap around come first, so that one product by g serves them all.
        for (u64 s = last + 1; s-- > 0;) {
            if (s == power && s != last)
                sum = product_modulo(sum, constants[((which << job.log_size) + place) >> job.log_block], p);
            const u64 x = read_word(a, of_a + s * job.a.element, job.word_bits);
            const u64 y = read_word(b, of_b + ((power - s) & last) * job.b.element, job.word_bits);
            sum = sum_modulo(sum, product_modulo(x, y, p), p);
        }
        write_word(out, polynomial * job.out.polynomial + place * job.out.element, job.word_bits, sum);
    }
}
