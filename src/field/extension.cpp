#include "ringmill/extension.hpp"

#include <algorithm>

#include "field/named.hpp"
#include "support/fail.hpp"

namespace ringmill {
namespace {

unsigned checked_degree(size_t degree) {
    if (degree != 1 && degree != 2 && degree != 4)
        fail("extension: elements have 1, 2 or 4 coefficients, not {}", degree);
    return degree;
}

void require_member(const Extension& field, const Element& x) {
    if (x.degree() != 1 && x.degree() != field.degree()) {
        fail("extension: an element has {} coefficients, but the field's degree is {}", x.degree(), field.degree());
    }
}

template <typename Operation>
Element each_coefficient(const Extension& field, const Element& a, const Element& b, Operation operation) {
    require_member(field, a);
    require_member(field, b);
    Element result = Element::zero(field.degree());
    for (unsigned i = 0; i < field.degree(); ++i) result.set(i, operation(i));
    return result;
}

}  // namespace

Element::Element(std::initializer_list<Scalar> coefficients) : degree_(checked_degree(coefficients.size())) {
    std::copy(coefficients.begin(), coefficients.end(), coefficients_.begin());
}

Element Element::zero(unsigned degree) {
    Element result;
    result.degree_ = checked_degree(degree);
    return result;
}

void Element::set(unsigned power, Scalar value) {
    if (power >= degree_) fail("extension: an element with {} coefficients has none for x^{}", degree_, power);
    coefficients_[power] = value;
}

// x^2 - c is irreducible if c is no square. x^4 - c is if also p = 1 mod 4; else it has quadratic factors for every c.
Extension::Extension(Field base, unsigned degree, Scalar constant)
    : base_(std::move(base)), degree_(degree), constant_(base_.reduce(constant)) {
    if (degree != 2 && degree != 4) fail("extension: the degree must be 2 or 4, not {}", degree);
    const u64 p = base_.modulus().to_u64();
    const bool square = base_.power(constant_, (p - 1) / 2) != p - 1;
    if (square || (degree == 4 && p % 4 == 3)) {
        fail("extension: x^{} - {} is reducible over {}, because {}", degree, constant_.to_u64(), base_.name(),
             square ? "the constant is a square" : "the prime is 3 modulo 4");
    }
}

Extension Extension::standard(const Field& base) {
    for (const NamedField& each : named_fields) {
        if (base.modulus() == each.prime) return {base, each.degree, each.constant};
    }
    fail("extension: {} has no standard one, so give a degree and a constant", base.name());
}

Element Extension::add(const Element& a, const Element& b) const {
    return each_coefficient(*this, a, b, [&](unsigned i) { return base_.add(a[i], b[i]); });
}

Element Extension::subtract(const Element& a, const Element& b) const {
    return each_coefficient(*this, a, b, [&](unsigned i) { return base_.subtract(a[i], b[i]); });
}

Element Extension::multiply(const Element& a, const Element& b) const {
    return each_coefficient(*this, a, b, [&](unsigned power) {
        Scalar sum = 0;
        for (unsigned i = 0; i < degree_; ++i) {
            const Scalar term = base_.multiply(a[i], b[(degree_ + power - i) % degree_]);
            sum = base_.add(sum, i <= power ? term : base_.multiply(term, constant_));
        }
        return sum;
    });
}

Element Extension::power(const Element& base, u64 exponent) const {
    require_member(*this, base);
    Element result = add(0, 1);
    for (Element square = base; exponent != 0; exponent >>= 1, square = multiply(square, square)) {
        if ((exponent & 1) != 0) result = multiply(result, square);
    }
    return result;
}

// Multiplying by the conjugate under x^step -> -x^step leaves a polynomial in x^(2 step), and at last the norm.
Element Extension::inverse(const Element& x) const {
    Element norm = add(x, 0);
    Element adjugate = 1;
    for (unsigned step = 1; step < degree_; step *= 2) {
        const Element conjugate = each_coefficient(
            *this, norm, norm, [&](unsigned i) { return (i & step) != 0 ? base_.subtract(0, norm[i]) : norm[i]; });
        adjugate = multiply(adjugate, conjugate);
        norm = multiply(norm, conjugate);
    }
    return multiply(adjugate, base_.inverse(norm[0]));
}

}  // namespace ringmill
