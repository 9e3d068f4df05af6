#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>

#include "ringmill/export.h"
#include "ringmill/field.hpp"

namespace ringmill {

/// An element of a prime field or of an extension: 1, 2 or 4 coefficients, lowest power first.
class RINGMILL_API Element {
public:
    Element() = default;
    template <std::integral T>
    Element(T value) : coefficients_{value} {}
    Element(Scalar value) : coefficients_{value} {}
    Element(std::initializer_list<Scalar> coefficients);

    /// Zero, with so many coefficients.
    static Element zero(unsigned degree);

    [[nodiscard]] unsigned degree() const { return degree_; }

    /// Coefficients from the degree up to 3 can be read, and are zero.
    [[nodiscard]] Scalar operator[](unsigned power) const { return coefficients_.at(power); }
    void set(unsigned power, Scalar value);

    /// Compares the numbers as they are, without reducing them.
    friend bool operator==(const Element& a, const Element& b) { return a.coefficients_ == b.coefficients_; }

private:
    std::array<Scalar, 4> coefficients_;
    unsigned degree_ = 1;
};

/// The field F[x]/(x^k - c), for k = 2 or 4, or with k = 1 the prime field F itself.
/// Its operations take elements of F too, and give canonical ones with k coefficients.
class RINGMILL_API Extension {
public:
    Extension(Field base) : base_(std::move(base)) {}

    /// Throws if x^degree - constant is reducible.
    Extension(Field base, unsigned degree, Scalar constant);

    /// x^2 = 7 over Goldilocks, x^4 = 11 over BabyBear and x^4 = 3 over KoalaBear. Throws for other fields.
    static Extension standard(const Field& base);

    [[nodiscard]] const Field& base() const { return base_; }
    [[nodiscard]] unsigned degree() const { return degree_; }
    [[nodiscard]] Scalar constant() const { return constant_; }

    [[nodiscard]] Element add(const Element& a, const Element& b) const;
    [[nodiscard]] Element subtract(const Element& a, const Element& b) const;
    [[nodiscard]] Element multiply(const Element& a, const Element& b) const;
    [[nodiscard]] Element power(const Element& base, std::uint64_t exponent) const;

    /// Throws for zero.
    [[nodiscard]] Element inverse(const Element& x) const;

private:
    Field base_;
    unsigned degree_ = 1;
    Scalar constant_ = 0;
};

}  // namespace ringmill
