// Schoolbook arithmetic that shares no code with the library.
#pragma once

#include <cstdint>
#include <vector>

namespace ringmill::oracle {

using Number = std::uint64_t;

inline Number add(Number a, Number b, Number p) { return static_cast<Number>((__uint128_t{a} + b) % p); }
inline Number subtract(Number a, Number b, Number p) { return add(a, p - b % p, p); }
inline Number multiply(Number a, Number b, Number p) { return static_cast<Number>(__uint128_t{a} * b % p); }

inline Number power(Number base, Number exponent, Number p) {
    if (exponent == 0) return 1;
    const Number rest = power(multiply(base, base, p), exponent / 2, p);
    return exponent % 2 == 0 ? rest : multiply(rest, base, p);
}

inline Number inverse(Number x, Number p) { return power(x, p - 2, p); }

inline Number reversed(Number index, unsigned bits) {
    Number result = 0;
    for (unsigned bit = 0; bit < bits; ++bit) result = 2 * result + (index >> bit & 1);
    return result;
}

/// The polynomial's value at x, by Horner's rule.
template <typename Word>
Number evaluate(const std::vector<Word>& coefficients, Number x, Number p) {
    Number value = 0;
    for (auto c = coefficients.rbegin(); c != coefficients.rend(); ++c) {
        value = static_cast<Number>((__uint128_t{value} * x + *c) % p);
    }
    return value;
}

}  // namespace ringmill::oracle
