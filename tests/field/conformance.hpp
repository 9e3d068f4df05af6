// One check for the SIMD and the device arithmetic, which offer the same operations with the same ranges.
#pragma once

#include <array>

#include "field/modulus.hpp"
#include "tests/common/oracle.hpp"
#include "tests/common/testing.hpp"

namespace ringmill::test {

/// a and b are canonical, and x is any word. The code under test fills `results` with one row for each operation.
template <typename Word>
struct Conformance {
    static constexpr size_t count = 1024;
    static constexpr size_t terms = 300;
    static constexpr std::array operations{"add(a, b)",        "sub(a, b)",
                                           "add_loose(a, b)",  "sub_loose(a, b)",
                                           "reduce(x)",        "mul_montgomery(x, b)",
                                           "mul_factor(x, b)", "the sum of 300 products x b / R"};

    /// Every pair of edge values comes first. b changes every 16 places, so that it can be a SIMD constant.
    explicit Conformance(u64 prime) : p(prime), results(operations.size() * count) {
        Random random(p);
        const u64 top = static_cast<Word>(-1);
        const std::array<u64, 16> edges{0,     1,         2,   p - 1,   p - 2,       p / 2,      p / 2 + 1, p,
                                        p + 1, 2 * p - 1, top, top - 1, top / 2 + 1, 0xffffffff, pow2(32),  top << 32};
        for (size_t i = 0; i < count; ++i) {
            x.push_back(i < 256 ? edges[i % 16] : random.next());
            a.push_back(x.back() % p);
            b.push_back(i % 16 != 0 ? b.back() : (i < 256 ? edges[i / 16] : random.next()) % p);
            factors.push_back(Modulus(p).factor<Word>(b.back()));
        }
    }

    void check() const {
        const u64 over_r = oracle::inverse(oracle::power(2, 8 * sizeof(Word), p), p);
        for (size_t i = 0; i < count; ++i) {
            const u64 sum = oracle::add(a[i], b[i], p);
            const u64 difference = oracle::subtract(a[i], b[i], p);
            const u64 product = oracle::multiply(x[i], b[i], p);
            const u64 montgomery = oracle::multiply(product, over_r, p);
            const std::array expected{sum,      difference, sum,     difference,
                                      x[i] % p, montgomery, product, oracle::multiply(montgomery, terms, p)};
            for (size_t row = 0; row < operations.size(); ++row) {
                ASSERT_EQ(results[row * count + i], expected[row])
                    << operations[row] << " modulo " << p << " for x = " << x[i] << ", b = " << b[i];
            }
        }
    }

    u64 p;
    std::vector<Word> a, b, x;
    std::vector<Factor<Word>> factors;
    std::vector<Word> results;
};

}  // namespace ringmill::test
