#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ringmill/export.h"

namespace ringmill {

class Modulus;

/// An unsigned integer as fields take and give it. It has room for the elements of a 256-bit field.
class RINGMILL_API Scalar {
public:
    using Limbs = std::array<std::uint64_t, 4>;  ///< Least significant first.

    constexpr Scalar() = default;

    /// Throws if the value is negative, since its residue depends on the field.
    template <std::integral T>
    constexpr Scalar(T value) requires(sizeof(T) <= sizeof(std::uint64_t)) : limbs_{static_cast<std::uint64_t>(value)} {
        if (value != 0 && !(value > 0)) refuse_negative(static_cast<std::int64_t>(value));
    }

    constexpr explicit Scalar(const Limbs& limbs) : limbs_(limbs) {}

    [[nodiscard]] constexpr const Limbs& limbs() const { return limbs_; }

    /// Throws if the value needs more than 64 bits.
    [[nodiscard]] std::uint64_t to_u64() const;

    friend constexpr bool operator==(const Scalar&, const Scalar&) = default;

private:
    [[noreturn]] static void refuse_negative(std::int64_t value);

    Limbs limbs_{};
};

/// The integers modulo an odd prime p below 2^64. Any Scalar stands for its residue, and results are below p.
class RINGMILL_API Field {
public:
    /// Throws unless `modulus` is such a prime.
    explicit Field(Scalar modulus);

    static Field goldilocks();  ///< 2^64 - 2^32 + 1
    static Field babybear();    ///< 2^31 - 2^27 + 1
    static Field koalabear();   ///< 2^31 - 2^24 + 1

    /// All that have a name.
    static std::vector<Field> named();

    /// A name, in any case, or a prime in decimal or after "0x".
    static Field parse(std::string_view text);

    /// The field's name if it has one, else its prime in decimal.
    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] Scalar modulus() const;

    /// The size of an element in a buffer: 4 if p < 2^32, else 8.
    [[nodiscard]] std::size_t element_bytes() const;

    /// The least primitive root g.
    [[nodiscard]] Scalar generator() const;

    /// The largest s for which 2^s divides p - 1.
    [[nodiscard]] unsigned two_adicity() const;

    /// g^((p - 1) / 2^log_order), the default root of that order. Throws if log_order exceeds the two-adicity.
    [[nodiscard]] Scalar root_of_unity(unsigned log_order) const;

    [[nodiscard]] Scalar reduce(Scalar x) const;
    [[nodiscard]] Scalar add(Scalar a, Scalar b) const;
    [[nodiscard]] Scalar subtract(Scalar a, Scalar b) const;
    [[nodiscard]] Scalar multiply(Scalar a, Scalar b) const;
    [[nodiscard]] Scalar power(Scalar base, Scalar exponent) const;

    /// Throws for zero.
    [[nodiscard]] Scalar inverse(Scalar x) const;

    friend bool operator==(const Field& a, const Field& b) { return a.modulus() == b.modulus(); }

    /// For the library's own use.
    [[nodiscard]] const Modulus& arithmetic() const;

private:
    struct RINGMILL_INTERNAL State;
    std::shared_ptr<const State> state_;
};

}  // namespace ringmill
