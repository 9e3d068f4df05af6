// Arithmetic in cyclotomic rings such as Z_q[X]/(X^d + 1), for any odd prime q below 2^64, as lattice proof systems
// need it.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "ringmill/export.h"
#include "ringmill/field.hpp"
#include "ringmill/stream.hpp"

namespace ringmill {

/// The integer type of the coefficients in a buffer.
struct DigitType {
    /// The width of a coefficient: 8, 16, 32 or 64.
    unsigned bits = 8;
    bool is_signed = false;

    /// The DigitType of the C++ integer type T.
    template <typename T>
    static constexpr DigitType of() {
        return {8 * sizeof(T), std::is_signed_v<T>};
    }

    friend bool operator==(const DigitType&, const DigitType&) = default;
};

namespace detail {

struct RingState;

template <typename T, bool writable>
concept Digit = (std::integral<T> || std::same_as<const T, const std::byte>)&&sizeof(T) <= 8 &&
                !(writable && std::is_const_v<T>);

template <bool writable>
struct Digits {
    template <Digit<writable> T>
    Digits(const Buffer<T>& buffer) : bytes(detail::bytes_of(buffer)), type(DigitType::of<T>()) {}

    template <bool other>
    Digits(const Digits<other>& digits) requires(other && !writable) : bytes(digits.bytes), type(digits.type) {}

    [[nodiscard]] std::size_t size() const { return bytes.size / (type.bits / 8); }

    Bytes bytes;
    DigitType type;
};

}  // namespace detail

/// A buffer of signed or unsigned integers of 8 to 64 bits, which an operation may write. Pass any such Buffer.
using Digits = detail::Digits<true>;
/// A buffer of signed or unsigned integers of 8 to 64 bits, which an operation only reads. Pass any such Buffer.
using ConstDigits = detail::Digits<false>;

/// The base and the layout of a gadget decomposition, which writes each coefficient as digits in base 2^bits.
struct Decomposition {
    /// Where the digits of a coefficient are stored.
    enum class Layout {
        /// A ring element becomes one ring element for each digit position, with the lowest first.
        by_element,
        by_coefficient,  ///< A coefficient's digits are adjacent, the lowest first.
    };

    /// The width of a digit, from 1 to 32, and at most that of the type that stores it.
    unsigned bits = 8;
    Layout layout = Layout::by_element;
};

/// The norms of a vector whose coefficients are taken as integers between -q/2 and q/2.
struct Norms {
    /// The largest absolute value of a coefficient.
    std::uint64_t infinity = 0;
    /// The low 128 bits of the exact sum of the squares of the coefficients, with the low word first.
    std::array<std::uint64_t, 2> squared{};
    /// The Euclidean norm, which is the square root of that sum, rounded.
    double euclidean = 0;
    /// The bits of the sum of the squares above `squared`. They are zero for a prime below 2^32.
    std::uint64_t squared_top = 0;
};

/// The term X^(d/2) of a ring's polynomial, which chooses among the cyclotomic polynomials of degree d.
enum class MiddleTerm {
    minus = -1,  ///< X^d - X^(d/2) + 1, where d = 2^a 3^b is even.
    none = 0,    ///< X^d + 1, where d is a power of two.
    plus = 1,    ///< X^d + X^(d/2) + 1, where d = 2 * 3^b.
};

/// The ring elements from which short challenges are drawn. Their other coefficients are zero.
struct ChallengeSet {
    /// The number of coefficients that are 1 or -1.
    std::size_t ones = 0;
    /// The number of coefficients that are 2 or -2.
    std::size_t twos = 0;
    /// The largest absolute value that a challenge may have at a complex root of the ring's polynomial. Modulo X^d + 1,
    /// a product by a challenge then lengthens no element by more than this factor.
    std::optional<double> operator_norm;
};

/// A cyclotomic ring on a device, such as Z_q[X]/(X^d + 1), for any odd prime q below 2^64.
///
/// An element is d coefficients, with the lowest power first. Any input integer stands for its residue, and output is
/// canonical, in unsigned words of 32 bits for a prime below 2^32, and of 64 bits otherwise. For sums and differences,
/// use VectorOps on the same field. Copies share their plans, and any number of threads and streams may use them at
/// once.
class RINGMILL_API Ring {
public:
    static constexpr std::size_t max_degree = std::size_t{1} << 20;
    static constexpr std::size_t max_trinomial_degree = 1024;
    static constexpr std::size_t max_projection_rows = std::size_t{1} << 16;

    /// Throws unless `degree` suits the polynomial, and is within its limit.
    Ring(const Device& device, const Field& field, std::size_t degree, MiddleTerm middle = MiddleTerm::none);

    /// Queues the products `out[i] = a[i] b[i]` of ring elements. `a` may also be a single element that multiplies
    /// every `b[i]`, and `out` may be one of the inputs.
    void multiply(const Stream& stream, const ConstDigits& a, const ConstDigits& b, const Digits& out) const;

    /// Queues the linear combination of vectors, `out` = the sum of `factors[j] vectors[j]`. Each factor is one ring
    /// element, and each vector is as long as `out`.
    void combine(const Stream& stream, const ConstDigits& factors, const ConstDigits& vectors, const Digits& out) const;

    /// The number of digits that `decompose` makes of a coefficient, for digits of `bits` bits.
    [[nodiscard]] std::size_t digit_count(unsigned bits) const;

    /// Queues the gadget decomposition of each coefficient into digits. `in` has the field's words.
    ///
    /// If `out` has a signed type, the digits are balanced: they go from -2^(bits - 1) to 2^(bits - 1) - 1. Signed
    /// digits of one bit are -1, 0 and 1: the bits of the centred residue, with its sign.
    void decompose(const Stream& stream, const ConstDigits& in, const Digits& out, const Decomposition& how = {}) const;

    /// Queues the inverse of `decompose`: each coefficient is the sum of its digits times powers of 2^bits. The digits
    /// may have any size.
    void recompose(const Stream& stream, const ConstDigits& in, const Digits& out, const Decomposition& how = {}) const;

    /// Computes the norms of all the coefficients together, and waits for them.
    [[nodiscard]] Norms norms(const Stream& stream, const ConstDigits& in) const;

    /// Queues the automorphism X -> X^k of each element. Throws unless k is coprime to the order of X, which is 2d for
    /// X^d + 1. With k = -1 it is the conjugation. `out` may be `in`.
    void automorphism(const Stream& stream, const ConstDigits& in, std::int64_t k, const Digits& out) const;

    /// Draws `count` challenges from a seed of any length, on the host. They are the same on every machine and in every
    /// release. Throws if 4096 draws in a row exceed the operator norm.
    [[nodiscard]] std::vector<std::int8_t> challenges(std::span<const std::byte> seed, std::size_t count,
                                                      const ChallengeSet& set) const;

    /// Queues the Johnson-Lindenstrauss projection `out` = P `in`, modulo q. P has a row for each word of `out` and a
    /// column for each coefficient of `in`. Its entries are -1, 0 and 1, with the chances 1/4, 1/2 and 1/4. They are
    /// computed from the seed as they are needed.
    void project(const Stream& stream, std::span<const std::byte> seed, const ConstDigits& in, const Digits& out) const;

    /// Queues the product by the transpose of that matrix. `in` has a weight for each of its rows, and `out` receives
    /// their weighted sum.
    void project_transposed(const Stream& stream, std::span<const std::byte> seed, const ConstDigits& in,
                            const Digits& out) const;

private:
    friend struct detail::Access;
    [[nodiscard]] const detail::RingState& inside() const { return *state_; }

    std::shared_ptr<const detail::RingState> state_;
};

}  // namespace ringmill
