// The Ajtai (Module-SIS) hash A s over a cyclotomic ring with the caller's key, and estimates of its security.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "ringmill/export.h"
#include "ringmill/ring.hpp"

namespace ringmill {

/// The dimensions of an Ajtai hash: its key A is a matrix of `rank` x `columns` ring elements.
struct AjtaiShape {
    /// The ring's degree d, as a Ring takes it.
    std::size_t degree = 1024;
    /// The number of rows of A, which is the number of ring elements in a hash.
    std::size_t rank = 1;
    /// The number of columns of A, which is the number of ring elements in a message.
    std::size_t columns = 1;
    /// The integer type of a message's coefficients.
    DigitType digits;
    /// The middle term of the ring's polynomial. The default is X^d + 1.
    MiddleTerm middle = MiddleTerm::none;
};

/// The Ajtai hash s -> A s over a Ring, for any odd prime below 2^64 and a key A that the caller supplies. It makes no
/// check of security: see estimate_security.
///
/// Copies share the key, and any number of threads and streams may use it at once.
class RINGMILL_API AjtaiHash {
public:
    /// The largest key that the constructor takes.
    static constexpr std::size_t max_key_bytes = std::size_t{1} << 31;

    /// Copies the key to the device. `key` holds A's coefficients by row, then column, then power.
    AjtaiHash(const Device& device, const Field& field, const AjtaiShape& shape, std::span<const std::uint32_t> key);
    /// The same for a prime above 2^32, whose words have 64 bits.
    AjtaiHash(const Device& device, const Field& field, const AjtaiShape& shape, std::span<const std::uint64_t> key);

    /// Queues the hashes of messages that lie one after the other. The last message may be short, and is then padded
    /// with zeros. `hashes` receives `rank` ring elements for each message, in the field's words.
    void hash(const Stream& stream, const ConstDigits& messages, const Digits& hashes) const;

private:
    struct RINGMILL_INTERNAL State;
    std::shared_ptr<const State> state_;
};

/// An instance of the short integer solution problem (SIS): to find a short nonzero z with A z = 0 modulo q.
///
/// Sizes count integers, not ring elements. For the binding of a hash, z is the difference of two messages. Either
/// bound may be left out, and is then the one that the other implies.
struct SisProblem {
    double modulus = 0;
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;

    /// The largest absolute value that an entry of z may have.
    std::optional<double> infinity_bound;
    /// The largest Euclidean length that z may have.
    std::optional<double> euclidean_bound;
};

/// Estimates of log2 of the classical cost of solving a SIS problem, by lattice reduction (in the core-SVP model) or by
/// Wagner's attack, whichever is cheaper. Zero means that a solution is trivial.
struct Security {
    /// The cost under the infinity bound. It applies when the verifier checks every digit.
    double infinity_bits = 0;
    /// The cost under the Euclidean bound. It applies to proof systems that check only lengths.
    double euclidean_bits = 0;
};

/// Estimates the cost of the best known attack on a SIS problem.
RINGMILL_API Security estimate_security(const SisProblem& problem);

}  // namespace ringmill
