// Ring arithmetic as at school, on integers that stand for their residues.
#pragma once

#include "ringmill/ring.hpp"
#include "tests/common/testing.hpp"

namespace ringmill::test {

using Integers = std::vector<__int128_t>;
using Residues = std::vector<u64>;

constexpr u64 largest_prime = ~u64{0} - 58;
constexpr u64 labrador_prime = pow2(40) - 195;

inline u64 residue_of(__int128_t x, u64 q) { return (x % q + q) % q; }

/// Adds a polynomial of any length to the element `sum`, by long division.
inline void add_reduced(std::span<u64> sum, Integers polynomial, u64 q, MiddleTerm middle) {
    const size_t d = sum.size();
    for (size_t i = polynomial.size(); i-- > d;) {
        const __int128_t top = polynomial[i] % q;
        polynomial[i - d] -= top;
        polynomial[i - d / 2] -= static_cast<int>(middle) * top;
    }
    for (size_t i = 0; i < d; ++i) sum[i] = residue_of(sum[i] + polynomial[i], q);
}

/// Adds the product of two elements to `sum`.
inline void add_product(std::span<u64> sum, const __int128_t* a, const __int128_t* b, u64 q,
                        MiddleTerm middle = MiddleTerm::none) {
    const size_t d = sum.size();
    Residues right(d);
    std::transform(b, b + d, right.begin(), [q](__int128_t x) { return residue_of(x, q); });
    Integers product(2 * d);
    for (size_t i = 0; i < d; ++i) {
        const u128 left = residue_of(a[i], q);
        for (size_t j = 0; j < d; ++j)
            product[i + j] += static_cast<__int128_t>(q >> 32 == 0 ? left * right[j] : left * right[j] % q);
    }
    add_reduced(sum, product, q, middle);
}

/// Words for results modulo q.
struct TestWords {
    TestWords(const Device& device, u64 q, size_t count)
        : is_wide(q >> 32 != 0), bytes(device, count * (is_wide ? sizeof(u64) : sizeof(u32))) {}

    TestWords(const Stream& stream, u64 q, const Residues& words) : TestWords(stream.device(), q, words.size()) {
        is_wide ? stream.upload(bytes.as<u64>(), words)
                : stream.upload(bytes.as<u32>(), std::vector<u32>(words.begin(), words.end()));
    }

    [[nodiscard]] Digits digits() const { return is_wide ? Digits(bytes.as<u64>()) : Digits(bytes.as<u32>()); }

    [[nodiscard]] Residues download(const Stream& stream) const {
        if (is_wide) return stream.download(bytes.as<u64>());
        const std::vector<u32> words = stream.download(bytes.as<u32>());
        return {words.begin(), words.end()};
    }

    bool is_wide;
    Buffer<u8> bytes;
};

/// Random digits of one type on the device, or with `extreme` all the largest in size, and their values.
struct TestDigits {
    template <typename T>
    static TestDigits make(const Stream& stream, Random& random, size_t count, bool extreme = false) {
        std::vector<T> digits = random.vector<T>(count);
        if (extreme)
            digits.assign(count, std::is_signed_v<T> ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max());
        return {stream.upload(digits), {digits.begin(), digits.end()}};
    }

    /// `type` counts through the eight types.
    static TestDigits make(size_t type, const Stream& stream, Random& random, size_t count, bool extreme = false) {
        const std::array makers{make<u8>,  make<std::int8_t>, make<std::uint16_t>, make<std::int16_t>,
                                make<u32>, make<i32>,         make<u64>,           make<i64>};
        return makers[type % makers.size()](stream, random, count, extreme);
    }

    ConstDigits on_device;
    Integers values;
};

}  // namespace ringmill::test
