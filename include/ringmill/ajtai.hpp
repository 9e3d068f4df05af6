// The bare Ajtai hash A s over Z_q[X]/(X^d + 1), with the caller's key, and estimates of its security.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "ringmill/export.h"
#include "ringmill/ring.hpp"

namespace ringmill {

struct AjtaiShape {
    std::size_t degree = 1024;  ///< A power of two, up to Ring::max_degree.
    std::size_t rank = 1;       ///< The rows of A, and so the elements of a hash.
    std::size_t columns = 1;    ///< The elements of a message.
    DigitType digits;
};

/// Copies share the key, and any number of threads and streams may use it at once.
class RINGMILL_API AjtaiHash {
public:
    static constexpr std::size_t max_key_bytes = std::size_t{1} << 31;

    /// The key is A's coefficients by row, then column, then power. It is copied.
    AjtaiHash(const Device& device, const Field& field, const AjtaiShape& shape, std::span<const std::uint32_t> key);

    /// Hashes messages that lie one after the other. The last may be short, and is then padded with zeros.
    /// `hashes` gets `rank` elements for each.
    void hash(const Stream& stream, const ConstDigits& messages, const Buffer<std::uint32_t>& hashes) const;

private:
    struct RINGMILL_INTERNAL State;
    std::shared_ptr<const State> state_;
};

/// To find a nonzero z with A z = 0 modulo q. Sizes count integers, not ring elements. For the binding of a hash, z is
/// the difference of two messages.
struct SisProblem {
    double modulus = 0;
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;

    /// One may be left out. It is then what the other implies.
    std::optional<double> infinity_bound;
    std::optional<double> euclidean_bound;
};

/// Estimates of log2 of the classical cost of solving a problem, by lattice reduction (core-SVP) or by Wagner's
/// attack. Zero means that a solution is trivial.
struct Security {
    double infinity_bits = 0;   ///< For plain openings, whose every digit is checked.
    double euclidean_bits = 0;  ///< For proof systems that check only lengths.
};

RINGMILL_API Security estimate_security(const SisProblem& problem);

}  // namespace ringmill
