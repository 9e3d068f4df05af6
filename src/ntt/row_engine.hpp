#pragma once

#include <memory>
#include <span>

#include "layout/view.hpp"
#include "ntt/network.hpp"

namespace ringmill::ntt {

/// The CPU's NTT for the polynomials of homomorphic encryption, which are contiguous and fit a core's cache. One thread
/// takes a whole polynomial, with a tabulated twiddle for every node, so there are no twists and no panels.
class RowEngine {
public:
    virtual ~RowEngine() = default;

    /// It needs AVX-512, 64-bit words, primes below 2^61 and 2^7 to 2^17 points.
    static bool suits(const Device& device, std::span<const Network> networks);

    /// There is a network for each prime. Their reversed sides have no shift, and only a merge may have a scale.
    static std::unique_ptr<RowEngine> make(const Device& device, std::span<const Network> networks);

    /// Polynomial j takes network j modulo their number. The views are the same or apart.
    virtual void run(const View& in, const View& out) const = 0;

    [[nodiscard]] virtual size_t table_bytes() const = 0;
};

}  // namespace ringmill::ntt
