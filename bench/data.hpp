// Random batches on a device, and the plain arithmetic that checks results. It shares no code with the library.
#pragma once

#include <vector>

#include "ringmill/batch.hpp"
#include "ringmill/field.hpp"
#include "ringmill/stream.hpp"
#include "support/integers.hpp"

namespace ringmill::bench {

inline u64 multiply(u64 a, u64 b, u64 p) { return static_cast<u64>(u128{a} * b % p); }

/// Canonical words, the same for the same seed.
template <typename Word>
std::vector<Word> random_words(size_t count, u64 p, u64 seed) {
    std::vector<Word> words(count);
    for (Word& word : words) {
        seed = seed * 6364136223846793005 + 1442695040888963407;
        word = static_cast<Word>(u128{seed ^ seed >> 32} * p >> 64);
    }
    return words;
}

/// Polynomial j of a dense batch that is stored in that order, in natural order.
template <typename Word>
std::vector<u64> polynomial_of(const std::vector<Word>& words, size_t length, size_t j, Arrangement arrangement,
                               Order order) {
    const size_t count = words.size() / length;
    std::vector<u64> result(length);
    for (size_t i = 0; i < length; ++i) {
        const size_t place = order == Order::natural ? i : reverse_bits(i, floor_log2(length));
        result[i] = words[arrangement == Arrangement::row_major ? place * count + j : j * length + place];
    }
    return result;
}

/// By Horner's rule.
inline u64 evaluate(const std::vector<u64>& coefficients, u64 x, u64 p) {
    u64 value = 0;
    for (size_t i = coefficients.size(); i-- > 0;) value = static_cast<u64>((u128{value} * x + coefficients[i]) % p);
    return value;
}

}  // namespace ringmill::bench
