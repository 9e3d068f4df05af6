#include "gfn/arithmetic/plan.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "field/primes.hpp"

namespace ringmill::gfn {
namespace {

u128 largest_coefficient(const PackedBase& packing, Reach reach) {
    const u128 worst = u128{packing.max_digit()} * packing.max_digit() << packing.log_size;
    const double deviation = std::sqrt(2 * static_cast<double>(packing.size())) * packing.base * packing.base / 12;
    return reach == Reach::all ? worst : std::min(worst, static_cast<u128>(10 * deviation));
}

std::vector<u64> fewest_primes(u128 largest, unsigned log_order, unsigned least_bits) {
    for (const size_t count : {2, 3}) {
        // Shorter primes with such roots are too few.
        for (unsigned bits = std::max(least_bits, std::min(log_order + 7, 31U)); bits <= 32; ++bits) {
            std::vector<u64> primes = largest_primes(bits, log_order, count);
            // With three primes, the GPU's kernels/garner.cl needs a top digit below p2/16.
            const u128 reached =
                count == 2 ? u128{primes[0]} * (primes[1] / 2) : u128{primes[0]} * primes[1] * (primes[2] / 16 - 1);
            if (largest <= reached && primes[0] >> (bits - 1) != 0) return primes;
        }
    }
    throw std::logic_error("gfn: no primes serve");
}

}  // namespace

PackedBase::PackedBase(const Gfn& number) : log_size(number.n()), base(number.b()) {
    for (; log_size > 1 && u64{base} * base <= Gfn::max_b; --log_size) base *= base;
}

std::vector<ntt::Domain> choose_domains(const PackedBase& packing, unsigned log_leaf, unsigned least_bits,
                                        Reach reach) {
    const unsigned log_size = packing.log_size - log_leaf;
    std::vector<ntt::Domain> domains;
    for (const u64 prime : fewest_primes(largest_coefficient(packing, reach), log_size + 1, least_bits)) {
        const Modulus modulus(prime);
        const u64 root = modulus.power(least_primitive_root(prime), (prime - 1) >> (log_size + 1));
        domains.push_back({modulus, log_size, true, root});
    }
    return domains;
}

Radix::Radix(u32 digit_base, const std::vector<ntt::Domain>& domains)
    : RadixConstants{.base = digit_base, .shift = floor_log2(digit_base - 1)} {
    reciprocal = static_cast<u64>((u128{1} << (64 + shift)) / base);
    bias_quotient = pow2(63) / base;
    bias = bias_quotient * base + base / 2;

    u64 weight = 1;
    for (size_t i = 0; i + 1 < domains.size(); ++i) weight *= domains[i].modulus.value();
    top_quotient = static_cast<i64>((weight + base / 2) / base);
    top_remainder = static_cast<i32>(weight - top_quotient * base);
}

}  // namespace ringmill::gfn
