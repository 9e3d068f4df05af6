#include "ring/crt_primes.hpp"

#include "field/primes.hpp"
#include "support/fail.hpp"

namespace ringmill::ring {
namespace {

Garner make_garner(const Field& field, std::span<const Field> primes) {
    const Modulus& q = modulus_of(field);
    Garner garner{.q = prime_of(field), .count = static_cast<u32>(primes.size())};
    u64 product = 1;
    for (size_t j = 0; j < primes.size(); ++j) {
        garner.primes[j] = prime_of(primes[j]);
        for (size_t i = 0; i < j; ++i) garner.inverses[j][i] = primes[j].inverse(primes[i].modulus()).to_u64();
        garner.weights[j] = product;
        product = q.multiply(product, garner.primes[j].value % q.value());
    }
    garner.offset = q.multiply(q.subtract(1, product), q.inverse(2));
    return garner;
}

}  // namespace

CrtPrimes::CrtPrimes(const Device& device, const Field& field, size_t degree)
    : field_(field), lift_(device, "ring/kernels/lift.cl"), recombine_(device, "ring/kernels/recombine.cl") {
    const unsigned log_order = floor_log2(2 * degree);
    if (has_own_channel(field, degree)) {
        primes_.push_back(field);
        return;
    }
    // One set for all usual degrees keeps kernels' variants few. Primes that are 1 modulo 2^16 suit tensor cores best.
    const std::vector<u64> rising = largest_primes(31, std::max(log_order, 16U), MAX_PRIMES);
    std::for_each(rising.rbegin(), rising.rend(), [&](u64 prime) {
        primes_.emplace_back(prime);
        garners_.push_back(make_garner(field, primes_));
    });
}

size_t CrtPrimes::needed_for(double bound) const {
    double product = 1 - 0x1p-40;  // The margin outweighs all rounding.
    for (size_t count = 1; count <= primes_.size(); ++count) {
        product *= static_cast<double>(modulus_of(primes_[count - 1]).value());
        if (is_direct() || bound <= product / 2) return count;
    }
    fail("ring: the sums are too long to be exact");
}

void CrtPrimes::lift(const Stream& stream, const ConstDigits& in, size_t channel, const Buffer<u32>& out) const {
    lift_.launch(stream, out.size(), 1, bytes_of(in), format_of(in.type), u64{in.size()}, prime_of(field_),
                 prime_of(primes_[channel]), out);
}

void CrtPrimes::recombine(const Stream& stream, const Buffer<const u32>& residues, const Digits& out,
                          bool adding) const {
    const size_t count = residues.size() / out.size();
    recombine_.launch(stream, out.size(), count, residues, u64{out.size()}, garners_.at(count - 1), u32{adding},
                      bytes_of(out));
}

}  // namespace ringmill::ring
