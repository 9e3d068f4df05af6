#pragma once

#include "gfn/operation.hpp"

namespace ringmill::gfn {

/// Brillhart, Lehmer and Selfridge: F is prime if, for each prime p that divides b, some base a has a^(F - 1) = 1 and
/// a^((F - 1)/p) != 1. One long exponentiation, to b^(N - 1), serves every p for a base.
bool prove_prime(Operation& operation);

}  // namespace ringmill::gfn
