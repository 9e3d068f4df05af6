// Arithmetic modulo b^N + 1 with GMP's integers, and the tables of known answers.
#pragma once

#include <gmpxx.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "gfn/arithmetic/plan.hpp"
#include "ringmill/gfn.hpp"
#include "tests/common/testing.hpp"

namespace ringmill::test {

inline mpz_class power(const mpz_class& base, u64 exponent) {
    mpz_class result;
    mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent);
    return result;
}

inline mpz_class modulus_of(const Gfn& number) { return power(number.b(), number.digit_count()) + 1; }

/// The sum of digits[i] b^i.
inline mpz_class sum_of(std::span<const i32> digits, u32 b) {
    if (digits.size() == 1) return digits[0];
    const size_t half = digits.size() / 2;
    return sum_of(digits.first(half), b) + sum_of(digits.subspan(half), b) * power(b, half);
}

inline GfnDigits random_digits(const Gfn& number, Random& random) {
    GfnDigits digits(number.digit_count());
    for (i32& digit : digits) digit = static_cast<i32>(random.below(number.b()));
    return digits;
}

using Row = std::vector<std::string>;

/// The rows of a table in $RINGMILL_VECTORS, without its title. Empty if that is not set.
inline std::vector<Row> published_rows(const std::string& name) {
    const char* folder = std::getenv("RINGMILL_VECTORS");
    if (folder == nullptr) return {};
    std::ifstream file(std::filesystem::path(folder) / name);
    std::vector<Row> rows;
    for (std::string line; std::getline(file, line);) {
        std::istringstream cells(line);
        Row& row = rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, '\t');) row.push_back(cell);
    }
    if (rows.size() < 2) throw std::runtime_error(name + " is missing from RINGMILL_VECTORS");
    return {rows.begin() + 1, rows.end()};
}

inline Gfn number_of(const Row& row) { return {std::stoull(row[0]), std::stoull(row[1])}; }
inline u64 from_hex(const std::string& text) { return std::stoull(text, nullptr, 16); }

/// Each b above 44720 that is the last to get its primes, in rising order.
inline std::vector<u32> limits_on_b(unsigned n, unsigned log_leaf, unsigned least_bits,
                                    gfn::Reach reach = gfn::Reach::all) {
    const auto choice = [&](u32 b) {
        const auto domains = gfn::choose_domains(gfn::PackedBase(Gfn(n, b)), log_leaf, least_bits, reach);
        return std::pair(domains.size(), domains.back().modulus.value());
    };
    std::vector<u32> limits;
    for (u32 b = 44722; choice(b) != choice(Gfn::max_b); b += 2) {
        for (u32 step = pow2(30); step >= 2; step /= 2) {
            if (b + step <= Gfn::max_b && choice(b + step) == choice(b)) b += step;
        }
        limits.push_back(b);
    }
    return limits;
}

}  // namespace ringmill::test
