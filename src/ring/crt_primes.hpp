// Products in a ring whose prime may lack the roots for a transform. They are then taken over the integers, modulo a
// few primes that have those roots, and reduced afterwards. That is a residue number system (RNS), and each
// prime is one of its *channels*.
#pragma once

#include <vector>

#include "ring/kernels.hpp"

namespace ringmill::ring {

/// The largest size of a digit.
inline u64 largest_digit(DigitType type) { return type.is_signed ? pow2(type.bits - 1) : ~u64{0} >> (64 - type.bits); }

/// Whether a ring's own prime can be the one channel. Channels have 32-bit words.
inline bool has_own_channel(const Field& field, size_t degree) {
    return field.element_bytes() == sizeof(u32) && floor_log2(degree) < field.two_adicity();
}

class CrtPrimes {
public:
    CrtPrimes(const Device& device, const Field& field, size_t degree);

    /// Whether the ring's own prime is the one channel.
    [[nodiscard]] bool is_direct() const { return primes_.size() == 1; }

    /// The channels that make results exact, if as integers they are at most this in size.
    [[nodiscard]] size_t needed_for(double bound) const;

    [[nodiscard]] size_t size() const { return primes_.size(); }
    [[nodiscard]] const Field& prime(size_t channel) const { return primes_[channel]; }

    /// The digits, each as the smallest integer of its class, modulo a channel's prime. The rest of `out` is zero.
    void lift(const Stream& stream, const ConstDigits& in, size_t channel, const Buffer<u32>& out) const;

    /// Takes results modulo the first channels, one channel after the other, to `out`, or adds them to it.
    void recombine(const Stream& stream, const Buffer<const u32>& residues, const Digits& out, bool adding) const;

private:
    Field field_;
    std::vector<Field> primes_;
    std::vector<Garner> garners_;  // For one channel, two, and so on.
    runtime::ElementwiseKernel<ring::lift> lift_;
    runtime::ElementwiseKernel<ring::recombine> recombine_;
};

}  // namespace ringmill::ring
