#pragma once

#include <vector>

#include "support/integers.hpp"

namespace ringmill {

/// Exact for every 64-bit number.
bool is_prime(u64 n);

/// The distinct primes that divide n > 0, rising.
std::vector<u64> prime_factors(u64 n);

/// For an odd prime p.
u64 least_primitive_root(u64 p);

}  // namespace ringmill
