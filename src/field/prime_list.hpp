// The primes of a residue number system (RNS).
#pragma once

#include <algorithm>
#include <span>

#include "field/runtime_modulus.hpp"
#include "support/fail.hpp"

namespace ringmill {

constexpr size_t max_listed_primes = 1024;

/// The largest of a caller's primes, which sets the words' size. Throws unless there are 1 to `max_listed_primes`.
inline Modulus largest_of(std::string_view what, std::span<const Field> primes) {
    if (primes.empty() || primes.size() > max_listed_primes)
        fail("{}: a list has 1 to {} primes, not {}", what, max_listed_primes, primes.size());
    return modulus_of(
        *std::ranges::max_element(primes, {}, [](const Field& each) { return modulus_of(each).value(); }));
}

inline Buffer<Prime> upload_primes(const Device& device, std::span<const Field> primes) {
    std::vector<Prime> all;
    for (const Field& field : primes) all.push_back(prime_of(field));
    return Stream(device).upload(all);
}

}  // namespace ringmill
